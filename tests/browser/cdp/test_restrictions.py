"""Site rules, judged by what the blocked host receives."""

import json
import threading

import pytest

from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.page import Request
from tests.support.driving import TARGET, click, failure, soon
from tests.support.site import Reply, redirect

BLOCK = SiteRules(block=(Site.parse("localhost"),))
PLACES = ("top", "frame", "foreign", "worker", "nested", "shared", "service")


def blocked(site):
    return sorted(request.path for request in site.seen(host="localhost"))


def attempts(site, place):
    """A script that tries the blocked host in three ways, and reports when all have ended."""
    return f"""Promise.allSettled([
      fetch('{site.other(f"/{place}-fetch")}', {{mode: 'no-cors'}}),
      fetch('/bounce?to={place}-redirect', {{mode: 'no-cors'}}),
      new Promise((end) =>
        new WebSocket('ws://localhost:{site.port}/{place}-socket').onclose = end),
    ]).then(() => fetch('/done-{place}'));"""


@pytest.fixture(autouse=True)
def bounce(site):
    site.serve("/bounce", lambda request: redirect(site.other("/" + request.query["to"])))


def busy_page(site):
    for place in ("worker", "nested", "shared", "service"):
        more = "new Worker('/nested.js')" * (place == "worker")
        site.serve(f"/{place}.js", Reply(attempts(site, place) + more, type="text/javascript"))
    site.page(f"<script>{attempts(site, 'frame')}</script>", "/frame")
    foreign = site.serve("foreign.example/", f"<script>{attempts(site, 'foreign')}</script>")
    listed = json.dumps({"prefetch": [{"urls": [site.other("/rules-file")]}]})
    site.serve("/rules", Reply(listed, type="application/speculationrules+json"))
    inline = {"prefetch": [{"urls": [site.other("/speculation")]}]}
    other = site.other("")
    body = f"""<img src={other}/image><link rel=prefetch href={other}/prefetch>
        <iframe src={other}/iframe></iframe><iframe src=/frame></iframe>
        <iframe src={foreign} allow="local-network-access; loopback-network"></iframe>
        <script type=speculationrules>{json.dumps(inline)}</script>
        <script>{attempts(site, "top")}
        navigator.sendBeacon('{other}/beacon'); new Worker('/worker.js');
        new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js')</script>"""
    return site.serve("/", Reply(body, headers={"Speculation-Rules": '"/rules"'}))


def test_no_route_from_a_page_reaches_a_blocked_host_until_the_rule_goes(browser, page, site):
    browser.focus_tab(page.id, soon())  # Only the front tab prefetches.
    page.restrict(BLOCK, soon())
    page.navigate(busy_page(site), soon())
    for place in PLACES:
        site.wait_for(f"/done-{place}")
    assert blocked(site) == []

    page.restrict(SiteRules(), soon())
    page.navigate(site.url("/?again"), soon())
    for path in ("image", "prefetch", "iframe", "beacon", "speculation", "rules-file"):
        site.wait_for(f"/{path}")
    for place in ("top", "frame", "foreign", "worker", "nested"):
        site.wait_for(f"/done-{place}", 2)
    site.wait_for("/worker-redirect")
    site.wait_for("/top-socket")


def test_every_way_of_going_there_is_refused(show, page, site):
    page.restrict(BLOCK, soon())
    bounce = site.url("/bounce?to=page")
    assert failure(page.navigate, bounce, soon()).code == "site_blocked"
    assert failure(page.fetch, Request(bounce), soon()).code == "site_blocked"
    for attributes, how in (
        (f"href={bounce}", {}),
        (f"onclick=\"location = '{site.other('/script')}'\"", {}),
        (f"href={bounce} target=_blank", {}),
        (f"onclick=\"window.open('{site.other('/popup')}')\"", {}),
        (f"href={bounce}", {"button": "middle"}),
        (f"href={bounce}", {"modifiers": ["Control"]}),
    ):
        followed = click(show(f"<a {TARGET} {attributes}>Go</a>"), **how)
        assert followed.navigation_error.code == "site_blocked", attributes
        assert (followed.navigated_to, followed.new_tabs) == (None, [])
    assert blocked(site) == []


def test_a_popup_keeps_its_opener_and_the_rules(show, page, site):
    page.restrict(BLOCK, soon())
    site.page(f"<script>opener.title = 'Reached'; {attempts(site, 'popup')}</script>", "/popup")
    assert click(show(f"<a {TARGET} onclick=\"window.open('/popup')\">Go</a>")).new_tabs
    site.wait_for("/done-popup")
    assert page.evaluate("window.title", soon()) == "Reached"
    assert blocked(site) == []


def test_an_allow_list_binds_documents_and_leaves_their_assets(show, page, site):
    page.restrict(SiteRules(allow=((Site.parse("127.0.0.1"),),)), soon())
    show(f"<img src={site.other('/image')}><iframe src={site.other('/frame')}></iframe>")
    assert failure(page.navigate, site.url("/bounce?to=page"), soon()).code == "site_blocked"
    assert blocked(site) == ["/image"]


@pytest.mark.parametrize(
    ("rule", "reached"),
    [("localhost:{port}", []), ("localhost:1", ["/a/b", "/ab"]), ("localhost/a", ["/ab"])],
)
def test_ports_and_paths_bind_sockets_too(show, page, site, rule, reached):
    page.restrict(SiteRules(block=(Site.parse(rule.format(port=site.port)),)), soon())
    tries = f"""Promise.all(['/a/b', '/ab'].map((path) => new Promise((end) =>
        new WebSocket('ws://LOCALHOST:{site.port}' + path).onclose = end)))"""
    show("").evaluate(tries, soon())
    assert blocked(site) == reached


def test_history_does_not_lead_back_to_a_blocked_page(show, page, site):
    page.navigate(site.other("/earlier"), soon())
    show("").restrict(BLOCK, soon())
    assert failure(page.traverse, -1, soon()).code == "site_blocked"


def test_the_persons_tabs_work_while_lsearch_is_frozen(connect, page, site):
    page.restrict(BLOCK, soon())
    frozen, thaw = threading.Event(), threading.Event()
    page.tab.subscribe({"Page.frameStartedLoading": lambda *_: (frozen.set(), thaw.wait())})
    page.tab.session.send("Page.navigate", url=site.page(""))
    frozen.wait(60)
    try:
        theirs = connect().new_tab(soon())
        site.page(f"<a {TARGET} href=/popup target=_blank>Go</a>", "/theirs")
        assert theirs.navigate(site.other("/theirs"), soon()).status == 200
        click(theirs)
        site.wait_for("/popup")
    finally:
        thaw.set()


def test_a_shared_worker_that_no_rule_binds_starts(browser, page, site):
    page.restrict(BLOCK, soon())  # From here on, each new worker waits at birth.
    site.serve("/worker.js", Reply("fetch('/started')", type="text/javascript"))
    url = site.page("<script>worker = new SharedWorker('/worker.js')</script>")
    browser.new_tab(soon()).navigate(url, soon())
    site.wait_for("/started")


def test_a_block_stops_the_websockets_of_just_its_hosts(page, site):
    page.restrict(SiteRules(block=(Site.parse("a.example"), Site.parse("*.b.example"))), soon())
    page.navigate(site.page(""), soon())
    blocked = ["a.example", "a.example.", "x.y.a.example", "x.b.example", "x.b.example."]
    others = ["xa.example", "a.example.org", "b.example"]
    opens = """Promise.all(HOSTS.map((host) => new Promise((done) => Object.assign(
      new WebSocket(`wss://${host}/socket`), {onopen: () => done(host), onerror: () => done()}
    ))))""".replace("HOSTS", str(blocked + others))
    assert list(filter(None, page.evaluate(opens, soon()))) == others
