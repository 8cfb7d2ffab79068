"""Search engines, and choosing among their answers."""
