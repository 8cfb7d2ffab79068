"""A package, so that its browsers stop when its tests are over."""
