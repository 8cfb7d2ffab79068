"""What a page's password, card and one-time-code fields hold, so that it can be hidden."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import is_common
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.page import Frame, Page
from lsearch_tui.page.targets import readable_frames

Passwords = dict[str, bool]  # a secret field's value → whether its document has that text anyway

_LOOK_SECONDS = 1.0
_COVERED = "Fields that hold a secret are painted grey."
_UNCOVERED = "A frame did not answer, so a secret in its fields would show."


def _passwords_in_frame(frame: Frame, deadline: Deadline) -> Passwords:
    seen = frame.call("markup.passwords", deadline=deadline)
    if seen["mayHaveClosedRoots"]:
        frame.reveal(deadline, listeners=False)
        seen = frame.call("markup.passwords", deadline=deadline)
    return dict(seen["passwords"])


def passwords_in(page: Page, deadline: Deadline, *, frames: bool = True) -> Passwords:
    """What the page's secret fields hold or have held, as far as its frames answer."""
    found: Passwords = {}
    with suppress(LsearchError):
        every = page.frames(deadline.within(_LOOK_SECONDS)) if frames else [page.main]
        # Other sites' frames share a short time: they may hang, and the page cannot read them.
        own = [it for it in every if origin_of(it.url) in (origin_of(page.url), "null")]
        foreign = [it for it in every if it not in own]
        for group, share in ((own, 0.5), (foreign, 0)):
            patience = deadline.within(max(_LOOK_SECONDS, deadline.remaining() * share))
            for frame in group:
                with suppress(LsearchError):
                    found |= _passwords_in_frame(frame, patience if frame.parent else deadline)
    deadline.check("looking for passwords to hide")
    return found


def _cover(frame: Frame, covering: Callable[[Deadline], Any], ms: float, deadline: Deadline) -> int:
    found = covering(deadline)
    if found["mayHaveClosedRoots"]:
        frame.reveal(deadline, listeners=False)
        found = frame.call("covering.cover", ms, deadline=deadline)
    return int(found["count"])


@contextmanager
def covered(page: Page, rules: SiteRules, deadline: Deadline) -> Iterator[list[str]]:
    """Within this, no field shows a secret. It gives the notes that a picture then needs."""
    ms, counts = (deadline.remaining() + _LOOK_SECONDS) * 1000, dict[Frame, int]()
    every = [page.main, *readable_frames(page, rules, deadline)]
    asked = {frame: frame.ask_ahead("covering.cover", ms) for frame in every}
    try:
        share = deadline.within(_LOOK_SECONDS)
        for frame, covering in asked.items():
            with suppress(LsearchError):  # A page that runs no script still gives its picture.
                counts[frame] = _cover(frame, covering, ms, share if frame.parent else deadline)
        notes = [_COVERED] if any(counts.values()) else []
        yield notes + [_UNCOVERED] * (len(counts) < len(every))
    finally:
        for frame in filter(counts.get, every):
            with suppress(LsearchError):
                frame.call("covering.uncover", deadline=Deadline(_LOOK_SECONDS))


def telling(passwords: Passwords) -> list[str]:
    """Hiding a common word where the page had it anyway would give the password away."""
    return [it for it, is_elsewhere in passwords.items() if not (is_elsewhere and is_common(it))]
