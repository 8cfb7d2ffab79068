import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.sites import Site, SiteRules

labels = st.from_regex(r"[a-w][a-z0-9]{0,6}", fullmatch=True)
hosts = st.lists(labels, min_size=1, max_size=3).map(".".join)


def blocking(*patterns):
    return SiteRules(block=tuple(map(Site.parse, patterns)))


@pytest.mark.parametrize(
    ("pattern", "url", "blocked"),
    [
        ("bank.example", "https://bank.example/", True),
        ("bank.example", "https://www.bank.example:8443/x", True),
        ("bank.example", "https://BANK.Example./", True),
        ("BANK.example.", "https://me:pw@bank.example/", True),
        ("bank.example", "https://bank%2Eexample/", True),
        ("bank.example", "https://bank.example\\@other.example/", True),
        ("bank.example", "wss://bank.example/live", True),
        ("bank.example", "https://notbank.example/", False),
        ("bank.example", "https://bank.example@other.example/", False),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("xn--bcher-kva.example", "https://BÜCHER.example/", True),
        ("*.bank.example", "https://bank.example/", False),
        ("*.bank.example", "https://a.b.bank.example/", True),
        ("localhost:3000", "http://localhost:3000/", True),
        ("localhost:3000", "http://localhost:30001/", False),
        ("localhost:*", "http://localhost:1/", True),
        ("bank.example:443", "https://bank.example/", True),
        ("127.0.0.1", "http://0x7f.1/", True),
        ("127.0.0.1", "http://[::ffff:127.0.0.1]/", True),
        ("[::1]:80", "http://[0:0::1]/", True),
        ("shop.example/admin", "https://shop.example/admin/users?x", True),
        ("shop.example/admin", "https://shop.example/a/../%41dmin", True),
        ("shop.example/admin", "https://shop.example//admin", True),
        ("shop.example/admin", "https://shop.example/administer", False),
        ("https://shop.example/admin/*", "http://shop.example/admin", True),
    ],
)
def test_a_block_matches_the_site_however_it_is_spelt(pattern, url, blocked):
    assert blocking(pattern).allows_request(url) is not blocked


@pytest.mark.parametrize(
    "text", ["", "*", "*.", "a b", "a*.example", "a:0", "a:70000", "a..b", "/x"]
)
def test_what_is_no_site_is_refused(text):
    with pytest.raises(LsearchError) as refusal:
        Site.parse(text)
    assert refusal.value.code == "invalid_argument"


@given(st.text() | st.text("ab.*:/[]@%0é "))
def test_any_text_is_refused_or_survives_being_saved(text):
    try:
        site = Site.parse(text)
    except LsearchError:
        return
    assert Site.parse(str(site)) == site


@given(hosts, labels)
def test_a_block_wins_over_any_allow(host, sub):
    rules = SiteRules(block=(Site.parse(host),), allow=((Site.parse(f"{sub}.{host}"),),))
    assert "blocked" in rules.refusal(f"https://{sub}.{host}/")


def test_an_allow_list_binds_pages_but_not_their_assets():
    rules = SiteRules(allow=((Site.parse("docs.example"),),))
    assert rules.refusal("https://docs.example/") is None
    assert rules.refusal("https://cdn.example/")
    assert rules.allows_request("https://cdn.example/style.css")


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/hosts",
        "chrome://settings",
        "javascript:1",
        "data:,x",
        "view-source:https://a.b",
    ],
)
def test_only_the_web_may_be_opened(url):
    assert SiteRules().refusal(url)
    assert (SiteRules(files=True).refusal(url) is None) == url.startswith("file:")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com/"),
        (" example.com:8443/a b ", "https://example.com:8443/a%20b"),
        ("localhost:3000", "http://localhost:3000/"),
        ("app.localhost/x", "http://app.localhost/x"),
        ("127.0.0.1:8000/a?b=c", "http://127.0.0.1:8000/a?b=c"),
        ("[::1]:80", "http://[::1]/"),
        ("HTTP://Example.com", "http://example.com/"),
        ("about:blank", "about:blank"),
    ],
)
def test_a_url_needs_no_scheme(typed, url):
    assert urls.complete(typed) == url


@pytest.mark.parametrize("typed", ["", "two words", "http://", "./page.html", "@e1", "http://[x"])
def test_what_is_no_url_is_refused(typed):
    with pytest.raises(LsearchError) as refusal:
        urls.complete(typed)
    assert refusal.value.code == "url_error"


def test_credentials_in_a_url_are_redacted_and_the_rest_is_kept():
    url = "https://me:pw@a.example/p?q=keyboard&access_token=T1&user%5Bpassword%5D=T2#code=T3"
    assert redact_urls(url) == (
        "https://a.example/p?q=keyboard&access_token=<redacted>"
        "&user%5Bpassword%5D=<redacted>#code=<redacted>"
    )
