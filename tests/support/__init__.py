"""Real parts for the tests: a loopback site, browsers, and the installed program."""
