"""Which browser is connected, and who holds which of its tabs."""
