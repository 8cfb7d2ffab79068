"""Firefox, over WebDriver BiDi."""
