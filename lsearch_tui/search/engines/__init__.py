"""The built-in engines, one to a file."""
