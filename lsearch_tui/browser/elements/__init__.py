"""Seeing and acting on a page's elements, on any driver."""

from lsearch_tui.browser.elements.describing import Described, describe
from lsearch_tui.browser.elements.refs import Refs
from lsearch_tui.browser.elements.snapshot import Element, Snapshot, boxes, take_snapshot
from lsearch_tui.browser.elements.targets import Found, locate

__all__ = [
    "Described",
    "Element",
    "Found",
    "Refs",
    "Snapshot",
    "boxes",
    "describe",
    "locate",
    "take_snapshot",
]
