import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base import urls
from lsearch_tui.base.acting_links import address_acts, label_acts
from lsearch_tui.base.sites import DebuggingAddress, RefusedAddress, SiteRules

THIS_MACHINE = [
    *("127.0.0.1", "127.1", "2130706433", "0x7f.1", "0177.0.0.1", "127.8.9.1", "0.0.0.0", "0"),
    *("localhost", "LOCALHOST.", "a.localhost", "ⓛocalhost", "[::1]", "[::]", "[::ffff:127.0.0.1]"),
]


def closing(endpoint):
    return SiteRules(debugging=(DebuggingAddress.of(endpoint),))


@given(
    st.sampled_from(THIS_MACHINE),
    st.sampled_from(["", "ada:x@"]),
    st.sampled_from(["9222", "09222"]),
    st.sampled_from(
        ["", "/json/list", "//json", "/a/../%6Ason/close/1", "/devtools/inspector.html"]
    ),
)
def test_the_debugging_address_is_closed_under_every_spelling(host, user, port, path):
    rules, url = (
        closing("ws://127.0.0.1:9222/devtools/browser/x"),
        f"http://{user}{host}:{port}{path}",
    )
    assert rules.refusal(url) and not rules.allows_request(url)
    assert not rules.refusal(f"http://{user}{host}:9223{path}")


def test_other_hosts_and_paths_stay_open():
    local, remote = (
        closing("ws://localhost:3000"),
        closing("wss://a.example/box/devtools/browser/x"),
    )
    assert local.refusal("http://alias.example:3000/json") and remote.refusal(
        "https://a.example/box/json"
    )
    assert not local.refusal("http://app.example:3000/") and not local.restrictive
    assert not remote.refusal("https://a.example/shop") and not remote.refusal(
        "https://b.example/json"
    )


def test_a_refused_address_cannot_be_respelt():
    refused = RefusedAddress.of(urls.parse("https://shop.example/offers/12?answer=yes&n=1"))
    rules = SiteRules(refused=(refused,))
    for same in (
        "http://www.Shop.example./offers/12/?n=1&answer=yes#top",
        "https://ada@shop.example//x/../%6Fffers/12?answer=%79es&n=1&more",
    ):
        assert rules.refusal(same)
    for other in ("/offers/12", "/offers/12?answer=no&n=1", "/offers/120?answer=yes&n=1"):
        assert not rules.refusal("https://shop.example" + other)


@pytest.mark.parametrize(
    ("judge", "acting", "plain"),
    [
        (
            address_acts,
            "/notes/7/delete|/deleteItem.php?id=3|/cart/remove-from-cart/2|/?action=del&id=1"
            "|/index.php?r=post/delete|/a?delete=7|/users/sign_out|/wp-login.php?x=logout"
            "|/mail/unsubscribe?u=1|/cart/clear|/n/7?_method=DELETE|/konto/l%C3%B6schen"
            "|/deleteuser?id=4|/api/logoutall|/post/delete-comment-by-id/4|/list?delid=4",
            "/|/help/deleting-a-note|/help/delete-a-note|/blog/how-to-log-out|/search?q=delete"
            "|/hr/annual-leave|/weather/clear-skies|/catalog/outdoor|/design/outline"
            "|/notes/deleted|/blog/remove-red-wine-stains|/shop/removers",
        ),
        (
            label_acts,
            "Delete|Remove from basket|Yes, delete|Log out (Ada)|Sign out of all devices|🗑"
            "|Cancel my subscription|Eintrag löschen|Cerrar sesión|删除|Empty basket|Move to trash"
            "|Permanently delete my account|Click here to log out|Click here to unsubscribe",
            "Tides|How to delete a note|Delete a note|Deleted scenes|Annual leave|Log in|",
        ),
    ],
)
def test_links_that_act_are_told_from_those_that_lead_somewhere(judge, acting, plain):
    assert [text for text in acting.split("|") if not judge(text)] == []
    assert [text for text in plain.split("|") if judge(text)] == []
