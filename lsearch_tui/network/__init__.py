"""A tab's traffic as it may be shown: HAR, and the hiding of credentials."""
