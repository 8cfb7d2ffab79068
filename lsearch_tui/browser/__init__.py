"""The driver interface, its drivers, and the scripts that run in pages."""
