"""The driver for Chrome and its relatives. Nothing outside this package knows CDP."""
