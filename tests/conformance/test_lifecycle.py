"""Starting, leaving, losing and stopping each browser."""

import signal
import subprocess
import sys
from urllib.parse import urlsplit

import psutil

from lsearch_tui.browser.processes import claim_port
from lsearch_tui.core.connecting.managed import is_listening
from tests.support.browsers import end_process
from tests.support.other_browsers import only
from tests.support.site import Reply
from tests.support.waiting import until


def family_of(pid):
    leader = psutil.Process(pid)
    return [leader, *leader.children(recursive=True)]


def have_ended(processes):
    return not any(it.is_running() and it.status() != psutil.STATUS_ZOMBIE for it in processes)


def test_a_browser_is_left_found_again_stopped_and_lost(own, site, family):
    def is_signed_in():
        own("open", site.page("Hello"))
        return "who=ada" in site.seen("/")[-1].headers.get("cookie", "")

    launched = own.launch()
    assert launched["endpoint"]["backend"] == family
    own("open", site.serve("/in", Reply("In", headers={"Set-Cookie": "who=ada; Max-Age=9999"})))
    own("disconnect")
    assert own.fails("snapshot")["code"] == "browser_disconnected"
    url = launched["endpoint"]["websocket_url"]
    own("connect", "--browser", family, urlsplit(url).port or url)
    left = [tab["session"] for tab in own("tabs", "list")["tabs"] if tab["url"].endswith("/in")]
    assert left == (["default"] if family == "chromium" else [])
    assert is_signed_in()

    processes = family_of(launched["pid"])
    assert own("cleanup", "--kill", "--browser", family)["pids"] == [launched["pid"]]
    until(lambda: have_ended(processes))
    pid = own.launch()["pid"]
    assert is_signed_in() is (family != "webkit")

    waiting = own.start("open", site.hang("/hang"), "--timeout", 100_000)
    site.wait_for("/hang")
    processes = family_of(pid)
    end_process(next((it.pid for it in processes if it.name() == "MiniBrowser"), pid))
    assert waiting.error()["code"] == "browser_disconnected"
    assert own("status")["status"]["state"] == "disconnected"
    until(lambda: have_ended(processes))


def test_a_server_that_merely_names_the_folder_is_no_browser(fresh, tmp_path):
    port = claim_port(0)
    serve = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, str(port)]
    with subprocess.Popen(serve) as server:
        try:
            until(lambda: is_listening(port))
            error = fresh.fails("cleanup", "--kill", "-f", "--profile", tmp_path, "--port", port)
            assert (error["code"], server.poll()) == ("invalid_argument", None)
        finally:
            server.kill()


@only("firefox")
def test_the_persons_tab_needs_no_helper_and_a_lost_session_has_a_way_out(own, site):
    # The person's tab keeps asking a blocked site for something.
    ask = f"setInterval(() => fetch('{site.other('/mine')}', {{mode: 'no-cors'}}), 50)"
    own.launch("--url", site.page(f"<script>{ask}</script>", "/personal"))
    site.wait_for("/mine")
    own("policy", "block", "localhost")
    own("open", site.page("Hello"))
    own.helper().send_signal(signal.SIGSTOP)
    site.wait_for("/mine", len(site.seen("/mine")) + 20)

    helper = own.helper()
    helper.kill()
    until(lambda: have_ended([helper]))
    error = own.fails("connect")
    assert error["code"] == "browser_busy"
    assert "lsearch cleanup --kill --browser firefox" in error["hint"]
    own("cleanup", "--kill", "--browser", "firefox")
    assert own("connect", "--timeout", 120_000)["alreadyRunning"] is False
