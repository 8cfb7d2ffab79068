"""One Chromium with two profiles, as a person has for home and for work."""

import os
import subprocess

from lsearch_tui.browser.cdp.chromium import ChromiumDriver
from lsearch_tui.browser.driver import LaunchPlan, Listener
from tests.support.browsers import end_process
from tests.support.driving import failure, soon
from tests.support.waiting import until

driver = ChromiumDriver()


def test_new_tabs_stay_in_the_connected_profile(
    chrome_program, tmp_path, display, site, monkeypatch
):
    monkeypatch.setenv("DISPLAY", display)
    started = driver.start(LaunchPlan(str(tmp_path), 0, executable=chrome_program), soon())
    try:
        browser = driver.connect(driver.locate(started.url, {}, soon()), Listener(), soon())

        def last_used():
            contexts = browser.connection.call("Target.getBrowserContexts", soon())
            return contexts["defaultBrowserContextId"]

        browser.new_tab(soon()).set_cookie("who", "home", site.url(), soon())
        home, flags = last_used(), [f"--user-data-dir={tmp_path}", "--profile-directory=Work"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        subprocess.run([chrome_program, *flags, site.page("Work", "/work")], capture_output=True)
        site.wait_for("/work")
        until(lambda: last_used() != home)

        browser.new_tab(soon()).navigate(site.page("Inbox", "/inbox"), soon())
        assert site.seen("/inbox")[0].headers["cookie"] == "who=home"
        assert last_used() != home  # The person has their window back.

        for tab in browser.tabs(soon()):
            if not tab.url.endswith("/work"):
                browser.close_tab(tab.id, soon())
        assert failure(browser.new_tab, soon()).code == "browser_not_found"
    finally:
        end_process(started.pid)
