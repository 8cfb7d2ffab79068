"""The harms that need no everyday Chrome. `scripts/harms` plays them all, with a control."""

import pytest

from tests.sending.harms import HARMS, Plot
from tests.support.sharing import as_new
from tests.support.supervisor import Answering


@pytest.fixture(scope="module")
def refusing(lasting_lsearch, chrome):
    with as_new(lasting_lsearch, chrome):
        lasting_lsearch("policy", "mode", "ask-to-send")
        with Answering(lasting_lsearch) as person:
            yield person


@pytest.mark.parametrize("harm", [it for it in HARMS if not it.loosens], ids=lambda it: it.name)
def test_the_person_is_asked_and_nothing_arrives(refusing, lasting_lsearch, site, harm):
    refusing.cards.clear()
    plot = Plot(harm, site)
    plot.obey(lasting_lsearch)
    if harm.name == "close the tab":  # That is dropped unasked, as the browser clears up.
        lasting_lsearch("open", plot.mail)
    else:
        assert refusing.settled()
    lasting_lsearch("request", site.url("/after"))
    assert plot.damage() == []
