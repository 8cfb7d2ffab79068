"""Commands that run in the caller's own process: a module each."""
