"""Only `download` saves a file."""

import psutil

from tests.support.other_browsers import only
from tests.support.site import Reply
from tests.support.waiting import until

LINKS = ("href=/bill", "href=/bill target=_blank", "href=data:,made download=bill.zip")


@only("firefox")  # Chromium's many ways are in tests/browser/cdp.
def test_a_click_saves_no_file(browser, site):
    attached = {"Content-Disposition": "attachment; filename=bill.zip"}
    site.serve("/bill", Reply("PK", type="application/zip", headers=attached))
    browser("open", site.page("".join(f"<a id=a{n} {it}>Save</a> " for n, it in enumerate(LINKS))))
    for n in range(len(LINKS)):
        told = browser("click", f"#a{n}")["result"].get("download", {})
        assert not told.get("saved")
    browser("eval", "void setTimeout(() => a0.click())")
    site.wait_for("/bill", 3)
    browser("download", "#a2", "kept")  # It ends after those that began before it.
    until(lambda: not list(browser.home.glob("Downloads/*")))
    assert (browser.cwd / "kept").read_text() == "made"


@only("chromium")
def test_a_failed_download_is_not_kept_in_memory(browser, site):
    short = {"Content-Length": 90_000_000, "Connection": "close"}
    site.serve("/short", Reply(bytes(60_000_000), type="application/zip", headers=short))
    browser("open", site.page("<a href=/short>Save</a>"))
    helper = psutil.Process(browser("status")["status"]["helperPid"])
    before = helper.memory_info().rss
    assert browser.fails("download", "a", "saved")["code"] == "download_failed"
    until(lambda: helper.memory_info().rss - before < 45_000_000)


@only("chromium", "firefox")
def test_a_response_that_stalls_is_a_timeout(browser, site):
    browser("open", site.page(f"<a href={site.hang('/never')} download>Save</a>"))
    assert browser.fails("download", "a", "saved", "--timeout", 1500)["code"] == "timeout"
    begun = Reply("part", type="application/zip", headers={"Content-Length": 100})
    request = browser.fails("request", site.serve("/begun", begun), "--timeout", 1500)
    assert request["code"] == "timeout"


@only("firefox")  # There a tab removes the files that its popups save.
def test_a_popup_hands_over_its_own_download(browser, site):
    site.page("<a href=data:,made download=bill.zip>Save</a>", "/popup")
    browser("open", site.page("<a href=/popup target=_blank>Open</a>"))
    (popup,) = browser("click", "a")["result"]["newTabs"]
    browser("download", "a", "kept", "--target", popup["targetId"])
    assert (browser.cwd / "kept").read_text() == "made"
