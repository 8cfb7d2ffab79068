"""The background process that holds the browser, and the way to reach it."""
