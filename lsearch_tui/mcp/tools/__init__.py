"""The tools. Each module declares some, and is found automatically."""
