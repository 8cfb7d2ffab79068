"""`open`, history, `eval` and `request`, through the installed program."""

import base64

import pytest

from lsearch_tui.browser.failures import net_error
from lsearch_tui.browser.requests import request_failed
from tests.support.site import Reply, redirect


def test_opening_and_moving_through_history(lsearch, site):
    first, second = site.page("", "/first", "First"), site.page("", "/second", "Second")
    opened = lsearch("open", first)
    assert opened["page"] == {"url": first, "title": "First", "readyState": "complete"}
    assert lsearch("open", second)["targetId"] == opened["targetId"]
    aside = lsearch("open", site.url("/missing"), "--new-tab")
    assert aside["status"] == 404
    assert aside["targetId"] != opened["targetId"]
    steps = ("back", "forward", "forward", "reload")
    assert [lsearch(step)["page"]["url"] for step in steps] == [first, second, second, second]


def test_a_failed_open_leaves_no_new_tab(lsearch, site):
    file = site.serve("/file.zip", Reply("PK", type="application/zip"))
    before = {tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]}
    assert lsearch.fails("open", file, "--new-tab")["code"] == "protocol_error"
    assert {tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]} <= before


def test_open_reports_a_dialog_and_the_next_open_dismisses_it(lsearch, site):
    asking = site.page("<script>if (confirm('Go on?')) fetch('/accepted')</script>")
    assert lsearch("open", asking)["dialog"] == {"type": "confirm", "message": "Go on?"}
    assert lsearch.fails("eval", "1")["code"] == "dialog_open"
    assert "dialog" not in lsearch("open", site.page("", "/calm"))
    assert not site.seen("/accepted")


def test_eval_gives_values_as_json_whatever_the_pages_policy(lsearch, site):
    strict = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    lsearch("open", site.serve("/", Reply("<title>Strict</title>", headers=strict)))
    for expression, value in {
        "const a = 1; a + 1": 2,
        "const a = document.title; a": "Strict",
        "undefined": {"type": "undefined"},
        "{a: [null, new Set([1])]}": {"a": [None, [1]]},
        "Promise.resolve('later')": "later",
        "await Promise.resolve(3)": 3,
        "const n = await 4; return n": 4,
        "[0 / 0, 2n]": [
            {"type": "number", "description": "NaN"},
            {"type": "bigint", "description": "2"},
        ],
        "'half ' + '😀'[0]": "half \ufffd",
    }.items():
        assert lsearch("eval", expression)["value"] == value


def test_the_command_after_a_script_meets_the_page_that_it_led_to(lsearch, site):
    lsearch("open", site.page(""))
    site.page("<script src=/script></script><p>Arrived", "/next")
    lsearch("eval", "location = '/next'")
    assert lsearch("eval", "document.body.textContent")["value"] == "Arrived"


def test_eval_fails_clearly_and_leaves_the_tab_usable(lsearch, site):
    lsearch("open", site.page(""))
    assert "nothing is not defined" in lsearch.fails("eval", "nothing")["message"]
    for expression, code in {
        "1 +": "javascript_error",
        "Promise.reject('no')": "javascript_error",
        "const loop = {}; loop.loop = loop": "javascript_error",
        "'x'.repeat(3e8)": "too_large",
        "new Array(1e9)": "too_large",
        "let deep = []; for (let i = 0; i < 999; i++) deep = [deep]": "too_large",
    }.items():
        assert lsearch.fails("eval", expression)["code"] == code, expression
    assert lsearch.fails("eval", "for (;;);", "--timeout", 500)["code"] == "timeout"
    assert lsearch("eval", "1")["value"] == 1


def test_request_carries_cookies_and_touches_nothing_else(lsearch, site):
    lsearch("cookies", "set", "visit", "yes", "--url", site.url())
    site.serve("/api", Reply("naïve".encode("latin-1"), 418, "text/plain; charset=latin1"))
    headers = ("--header", "X-Key: a:b", "--header", "Host: elsewhere")
    result = lsearch("request", site.url("/api"), "--method", "put", "--body", "é", *headers)
    response = result["response"]
    assert (response["status"], response["text"]) == (418, "naïve")
    assert response["headers"]["content-type"] == "text/plain; charset=latin1"
    assert result["ignoredHeaders"] == ["host"]
    (sent,) = site.requests
    assert (sent.method, sent.body, sent.headers["x-key"]) == ("PUT", "é".encode(), "a:b")
    assert "visit=yes" in sent.headers["cookie"]
    lsearch("cookies", "delete", "visit", "--url", site.url())


def test_a_redirect_to_another_site_takes_neither_a_token_nor_a_write_along(lsearch, site):
    site.serve("/data", Reply(b"\xff\x00", type="application/octet-stream"))
    moved = site.serve("/moved", redirect(site.other("/data"), 307))
    response = lsearch("request", moved, "--header", "Authorization: Bearer x")["response"]
    assert response["url"] == site.other("/data")
    assert base64.b64decode(response["base64"]) == b"\xff\x00"
    assert lsearch("request", moved, "--method", "DELETE")["response"]["status"] == 307
    (arrived,) = site.seen("/data")
    assert "authorization" not in arrived.headers


def test_a_challenge_or_a_redirect_to_nowhere_is_a_result(lsearch, site):
    for reply in (
        Reply("Who?", 401, headers={"WWW-Authenticate": 'Basic realm="staff"'}),
        Reply(status=302),
        redirect("app://done"),
    ):
        assert lsearch("request", site.serve("/", reply))["response"]["status"] == reply.status


def test_bad_requests_are_refused(lsearch, site):
    for flags in (
        ("--header", "no colon"),
        ("--header", "A: b\r\nC: d"),
        ("--method", "TRACE"),
        ("--body", "with GET"),
    ):
        assert lsearch.fails("request", site.url(), *flags)["code"] == "invalid_argument"
    assert lsearch.fails("request", "http://nowhere.invalid/")["code"] == "javascript_error"
    assert site.requests == []


def test_a_redirect_to_a_blocked_host_is_refused_before_it_is_requested(lsearch, site):
    lsearch("policy", "block", "localhost")
    moved = site.serve("/moved", redirect(site.other("/")))
    for command in (("open",), ("request",), ("record", "--har", "no.har")):
        assert lsearch.fails(*command, moved)["code"] == "site_blocked"
    assert site.seen(host="localhost") == []


def test_a_page_that_asks_for_a_permission_unprompted(lsearch, site):
    lsearch("open", site.page("<button>Go</button>"))
    ask = "Notification.requestPermission()"
    lsearch("eval", f"onhashchange = () => {{ {ask} }}; 0")
    assert "show notifications" in lsearch("open", site.url("/#ask"))["notes"][0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("net::ERR_CERT_DATE_INVALID", "certificate is out of date"),
        ("SSL_ERROR_BAD_CERT_DOMAIN", "certificate is for another name"),
        ("Unacceptable TLS certificate", "certificate is not trusted"),
        ("net::ERR_SSL_CLIENT_AUTH_CERT_NEEDED", "client certificate"),
    ],
)
def test_a_bad_certificate_is_named_and_left_to_the_person(name, cause):
    for error in (net_error("https://a.test/", name), request_failed("https://a.test/", name)):
        assert cause in error.message and "person" in error.hint
