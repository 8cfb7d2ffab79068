"""How results look when they are not JSON: a module for each family of actions."""
