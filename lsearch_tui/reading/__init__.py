"""Documents in, markdown and data out. Nothing here touches a browser."""
