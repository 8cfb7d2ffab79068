import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.transport import normalise, socket_path, socket_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("9222", "http://127.0.0.1:9222/"),
        ("localhost:9222", "http://localhost:9222/"),
        ("wss://grid.example/cdp?token=a#b", "wss://grid.example/cdp?token=a"),
    ],
)
def test_an_endpoint_is_a_port_or_an_address(typed, url):
    assert normalise(typed) == url


@pytest.mark.parametrize("typed", ["²", "٩٢٢٢", "93.22", "0x2462", "0", "70000", "chrome", ""])
def test_a_mistyped_port_is_never_taken_for_a_host(typed):
    with pytest.raises(LsearchError) as refusal:
        normalise(typed)
    assert refusal.value.code == "url_error"


@given(st.text(min_size=1))
def test_any_path_survives_as_a_sockets_address(name):
    assert socket_path(socket_url(f"/{name}")) == (None if "\0" in name else f"/{name}")
    assert socket_path(f"ws://{name}") is socket_path(f"unix://host/{name}") is None
