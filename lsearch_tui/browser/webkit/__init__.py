"""WebKitGTK, through WebKitWebDriver."""
