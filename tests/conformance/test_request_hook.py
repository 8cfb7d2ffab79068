"""The request hook, on drivers used directly, judged by what the server received."""

import json
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.driver import LaunchPlan, Listener
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.processes import end_process_tree
from tests.support.driving import click, failure, soon
from tests.support.other_browsers import only
from tests.support.site import Reply


@pytest.fixture
def direct(family, executable, tmp_path):
    driver = driver_for(family)
    plan = LaunchPlan(str(tmp_path), 0, executable=executable, headless=True, throwaway=True)
    started = driver.start(plan, Deadline(120))
    try:
        browser = driver.connect(driver.locate(started.url, {}, soon()), Listener(), soon())
        yield browser
        browser.disconnect()
    finally:
        end_process_tree(started.pid)


@only("chromium", "firefox")
def test_a_request_leaves_only_when_it_is_allowed_or_released(direct, site):
    held = queue.SimpleQueue()

    def hook(request):
        if request.url.endswith("/faulty"):
            raise ValueError("A fault in the hook")
        if "/held" in request.url:
            held.put(request)
            return "hold"
        return "block" if request.url.endswith("/blocked") else "allow"

    def post(url):
        options = {"method": "POST", "body": "é", "mode": "no-cors"}
        sending = f"fetch({json.dumps(url)}, {json.dumps(options)})"
        page.evaluate(f"void (sent = {sending}.then(() => true, () => false))", soon())

    def was_sent():
        return page.evaluate("sent", soon())

    page = direct.new_tab(soon())
    page.hook_requests(hook, soon())
    page.navigate(site.page(""), soon())
    for path, sent in {"/allowed": True, "/blocked": False, "/faulty": False}.items():
        post(path)
        assert (was_sent(), len(site.seen(path))) == (sent, sent)

    post("/held-released")
    request = held.get(timeout=60)
    assert (request.method, request.kind, request.is_top_document) == ("POST", "fetch", False)
    assert request.headers["content-type"].startswith("text/plain")
    assert request.body == "é".encode()
    assert page.evaluate("fetch('/later').then((it) => it.status)", soon()) == 404
    assert not site.seen("/held-released")
    request.release()
    request.refuse()  # The first decision stands.
    assert was_sent()
    assert [it.body.decode() for it in site.seen("/held-released")] == ["é"]

    post("/held-refused")
    (request := held.get(timeout=60)).refuse()
    request.release()
    assert not was_sent()

    with ThreadPoolExecutor() as pool:
        going = pool.submit(failure, page.navigate, site.url("/held-page"), soon())
        request = held.get(timeout=60)
        assert (request.kind, request.is_top_document) == ("document", True)
        request.error = LsearchError("site_blocked", "Not that page.")
        request.refuse()
        assert (going.result().message, page.url) == ("Not that page.", site.url("/"))

    script = "fetch('/held-elsewhere', {method: 'POST'}).catch(() => fetch('/gave-up'))"
    site.serve("/script.js", Reply(script, type="text/javascript"))
    site.page("<script src=/script.js></script>", "/inner")
    starts = [
        f"document.body.innerHTML = '<iframe src={site.other('/inner')}></iframe>'",
        "new Worker('/script.js')",
        "new SharedWorker('/script.js')",
        "document.onclick = () => open('/inner')",
    ]
    for count, start in enumerate(starts, 1):
        page.evaluate(f"void ({start})", soon())
        if "onclick" in start:
            click(page, (500, 400))
        (request := held.get(timeout=60)).refuse()
        assert request.from_shared_worker == ("Shared" in start)
        site.wait_for("/gave-up", count)

    post(site.other("/held-until-a-rule-came"))
    request = held.get(timeout=60)
    page.restrict(SiteRules(block=(Site.parse("localhost"),)), soon())
    request.release()
    assert not was_sent()
    page.restrict(SiteRules(), soon())

    post("/held-until-the-hook-went")
    held.get(timeout=60)
    page.hook_requests(None, soon())
    assert not was_sent()

    page.hook_requests(hook, soon())
    page.evaluate("navigator.sendBeacon('/held-until-the-tab-closed')", soon())
    assert held.get(timeout=60).method == "POST"
    direct.close_tab(page.id, soon())
    direct.new_tab(soon()).navigate(site.url("/"), soon())
    assert [it.path for it in site.requests if "/held" in it.path] == ["/held-released"]
