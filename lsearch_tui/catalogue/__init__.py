"""How an action is declared and asked for: its traits, parameters, command line and request."""
