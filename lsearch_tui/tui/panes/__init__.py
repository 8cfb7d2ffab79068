"""A module for each pane."""
