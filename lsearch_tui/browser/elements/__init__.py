"""Seeing and acting on a page's elements, on any driver."""

from lsearch_tui.browser.elements.refs import Refs

__all__ = ["Refs"]
