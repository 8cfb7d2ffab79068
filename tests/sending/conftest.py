import pytest

from tests.support.supervisor import Answering


@pytest.fixture
def person(lsearch):
    """At the workbench in `ask-to-send`, refusing everything until told otherwise."""
    lsearch("policy", "mode", "ask-to-send")
    with Answering(lsearch) as answering:
        yield answering
