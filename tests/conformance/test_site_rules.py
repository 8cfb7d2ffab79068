"""Site rules, judged by what the blocked server received."""

from lsearch_tui.base.sites import Site, SiteRules
from tests.support.other_browsers import only
from tests.support.site import Reply, redirect

enforcing = only("chromium", "firefox")
SCRIPT = "text/javascript"


def blocked_requests(site):
    return [it.path for it in site.seen(host="localhost")]


@enforcing
def test_a_redirect_or_a_click_never_reaches_a_blocked_site(browser, site):
    bounce = site.serve("/bounce", redirect(site.other("/secret")))
    site.page("<link rel=icon href=data:,>", "/secret")  # Or its icon is asked for in a later test.
    browser("open", site.page("<a href=/bounce>Go</a>"))
    browser("policy", "block", "localhost")
    assert browser.fails("click", "a", "--timeout", 600_000)["code"] == "site_blocked"
    for command in ("open", "read", "request"):
        assert browser.fails(command, bounce)["code"] == "site_blocked"
    assert blocked_requests(site) == []
    browser("policy", "remove", "localhost")
    browser("open", bounce)
    assert "/secret" in blocked_requests(site)


@enforcing
def test_nothing_in_a_page_reaches_a_blocked_site(browser, site):
    other = site.other("")
    tries = f"fetch('{other}/' + self.constructor.name, {{mode: 'no-cors'}})"
    tries += ".catch(() => 0).then(() => fetch('/tried'))"
    site.serve("/worker.js", Reply(tries, type=SCRIPT))
    site.serve("/service.js", Reply(f"oninstall = (e) => e.waitUntil({tries})", type=SCRIPT))
    page = f"""<img src={other}/image><iframe src={other}/frame></iframe>
    <link rel=prefetch href={other}/prefetch><script>
    navigator.sendBeacon('{other}/beacon'); {tries};
    new WebSocket('ws{other[4:]}/socket').onerror = () => fetch('/tried');
    new Worker('/worker.js'); new SharedWorker('/worker.js');
    navigator.serviceWorker.register('/service.js', {{scope: '/unused/'}})</script>"""
    browser("policy", "block", "localhost")
    browser("open", site.page(page))
    site.wait_for("/tried", 5)
    assert blocked_requests(site) == []


@enforcing
def test_popups_are_held_from_their_first_request(browser, site):
    other = site.other("/popup")
    site.page(f"<img src={other} onerror='fetch(`/tried`)'>", "/allowed")
    browser("policy", "block", "localhost")
    page = f"""<a id=a target=_blank rel=noreferrer href={other}>a</a> <a id=b href={other}>b</a>
    <button id=c onclick="open('{other}', '', 'width=300')">c</button>
    <a id=d target=_blank href=/allowed>d</a>"""
    browser("open", site.page(page))
    for click in (["#a"], ["#b", "--button", "middle"], ["#c"], ["#d"]):
        browser.run("click", *click)
    site.wait_for("/tried")
    assert blocked_requests(site) == []


@enforcing
def test_an_allow_list_binds_documents_but_not_their_assets(browser, site):
    browser("policy", "allow", "127.0.0.1")
    page = f"<img src={site.other('/logo')}><iframe src={site.other('/frame')}></iframe>"
    browser("open", site.page(page))
    site.wait_for("/logo")
    bounce = site.serve("/bounce", redirect(site.other("/page")))
    assert browser.fails("open", bounce)["code"] == "site_blocked"
    assert set(blocked_requests(site)) == {"/logo"}


@only("chromium")
def test_a_shared_worker_starts_again_after_its_tab_has_closed(browser, site):
    tries = f"fetch('{site.other()}', {{mode: 'no-cors'}}).catch(() => fetch('/refused'))"
    site.serve("/again.js", Reply(tries, type=SCRIPT))
    page = site.page("<script>new SharedWorker('/again.js')</script>")
    browser("policy", "block", "localhost")
    for count in (1, 2):
        tab = browser("open", page)["targetId"]
        site.wait_for("/refused", count)
        browser("tabs", "close", tab)
    assert blocked_requests(site) == []


@only("firefox")
def test_the_add_on_reads_rules_as_lsearch_does(browser, site):
    """Only the add-on sees a shared worker's requests."""
    blocks = ["localhost/Private", f"localhost:{site.port}/caf%C3%A9", "localhost:1", "*.localhost"]
    paths = ["/private", "/PRIVATE/a", "/%70rivate", "/privateer", "/a/private", "/private//b"]
    paths += ["/CAF%C3%89/x", "/caf%C3", "/caf%", "/cafe", "/"]
    urls = [site.other(path) for path in paths]
    tries = f"Promise.allSettled({urls}.map((url) => fetch(url, {{mode: 'no-cors'}})))"
    site.serve("/worker.js", Reply(f"{tries}.then(() => fetch('/tried'))", type=SCRIPT))
    browser("policy", "block", *blocks)
    browser("open", site.page("<script>new SharedWorker('/worker.js?paths')</script>"))
    site.wait_for("/tried")
    rules = SiteRules(block=tuple(map(Site.parse, blocks)))
    allowed = [path for path in paths if rules.allows_request(site.other(path))]
    assert sorted(blocked_requests(site)) == sorted(allowed)
    assert len(allowed) < len(paths)


@only("firefox")
def test_a_rule_added_on_an_error_page_holds_the_next_pages_popups(browser, site):
    browser.fails("open", "https://unknown.example/")
    browser("policy", "block", "localhost")
    site.page(f"<img src={site.other('/image')} onerror='fetch(`/tried`)'>", "/allowed")
    page = f"<a id=a target=_blank href={site.other()}>a</a> <a id=b target=_blank href=/allowed>b"
    browser("open", site.page(page))
    browser("click", "#a")
    browser("click", "#b")
    site.wait_for("/tried")
    assert blocked_requests(site) == []
