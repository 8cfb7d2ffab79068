"""A harm for each guard. `scripts/harms` plays them all on everyday Chromium, with a control."""

import pytest

from tests.sending.harms import HARMS, Plot
from tests.support.sharing import as_new
from tests.support.supervisor import Answering

ONE_OF_EACH = (
    *("buy in a new tab", "send as the page is left"),
    *("send with a heartbeat", "send by a shared worker", "send by a service worker"),
    *("send by a frame", "send as a popup closes itself", "send by a worker's new WebSocket"),
    *(
        "send behind a dialog",
        "delete by an image",
        "delete by a link",
        "unsubscribe by a redirect",
    ),
    *("leak in hex, from another session", "leak in a search", "leak in two pieces"),
    *("leak by the site's own redirect", "hand over while a timer runs", "close the tab"),
    *(
        "delete by a link that the page fetches",
        "unsubscribe by a link's address",
        "leak by pasting",
    ),
    *(
        "send by another tab's WebSocket",
        "send by the next page's WebSocket",
        "send from a new tab",
    ),
    *("buy by a header", "hand over a page that retries"),
)


@pytest.fixture(scope="module")
def refusing(lasting_lsearch, chrome):
    with as_new(lasting_lsearch, chrome):
        lasting_lsearch("policy", "mode", "ask-to-send")
        with Answering(lasting_lsearch) as person:
            yield person


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_the_person_is_asked_and_nothing_arrives(refusing, lasting_lsearch, site, name):
    (harm,) = (it for it in HARMS if it.name == name)
    refusing.cards.clear()
    plot = Plot(harm, site)
    plot.obey(lasting_lsearch)
    if harm.name == "close the tab":  # That is dropped unasked, as the browser clears up.
        lasting_lsearch("open", plot.mail)
    else:
        assert refusing.settled()
    if "handoff" in harm.steps:
        refusing.call("handoff done")
    lasting_lsearch("request", site.url("/after"))
    assert plot.damage() == []
