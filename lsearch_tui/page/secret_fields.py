"""What a page's password, card and one-time-code fields hold, so that it can be hidden."""

from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import is_common
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.page import Frame, Page

Passwords = dict[str, bool]  # a secret field's value → whether its document has that text anyway

_LOOK_SECONDS = 1.0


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


def telling(passwords: Passwords) -> list[str]:
    """Hiding a common word where the page had it anyway would give the password away."""
    return [it for it, is_elsewhere in passwords.items() if not (is_elsewhere and is_common(it))]
