"""Use the web through a person's own browser, with that person in charge."""

__version__ = "0.1.0"
