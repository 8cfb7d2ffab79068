import itertools

import pytest

_numbers = itertools.count()


@pytest.fixture
def agent(lsearch):
    """The program in a session that the shared journal has not heard of."""
    lsearch.env["LOCAL_SEARCH_SESSION"] = f"job-{next(_numbers)}"
    yield lsearch
    del lsearch.env["LOCAL_SEARCH_SESSION"]
