import socket
from pathlib import Path

import psutil

from lsearch_tui.browser.processes import claim_port
from tests.support.browsers import listening_ports
from tests.support.site import Reply
from tests.support.waiting import has_ended, until


def status(lsearch):
    return lsearch("status")["status"]


def test_nothing_is_chosen_or_started_unasked(fresh):
    assert (
        status(fresh).items() >= {"state": "unconfigured", "mode": None, "helperPid": None}.items()
    )
    assert fresh("doctor")["browsers"]["safari"]["supported"] is False
    assert fresh("cleanup")["dryRun"] is True
    assert not fresh.config.exists()
    assert fresh.fails("open", "example.com")["code"] == "browser_not_configured"
    assert fresh.fails("connect")["code"] == "browser_not_configured"
    assert fresh.fails("--browser", "safari", "connect", "--managed")["code"] == "unsupported"
    assert fresh.fails("connect", "1", "--managed")["code"] == "usage_error"


def test_a_managed_profile_keeps_a_cookie_across_a_restart(fresh, site):
    site.serve("/in", Reply("in", headers={"Set-Cookie": "login=kept; Max-Age=3600"}))
    launched = fresh("launch", "--timeout", 90_000)
    assert (launched["headless"], "no display" in launched["note"]) == (True, True)
    fresh("open", site.url("/in"))
    again = fresh("connect", "--managed")
    assert (again["alreadyRunning"], again["pid"]) == (True, 0)
    assert fresh("cleanup")["pids"] == [launched["pid"]]

    assert fresh("cleanup", "--kill")["dryRun"] is False
    assert fresh.fails("open", site.url("/in"))["code"] == "browser_disconnected"
    assert fresh("cleanup")["pids"] == []

    assert fresh("connect", "--timeout", 90_000)["pid"] not in (0, launched["pid"])
    fresh("open", site.page("again", "/again"))
    assert site.seen("/again")[0].headers["cookie"] == "login=kept"
    fresh("cleanup", "--kill", "--force")
    assert fresh("cleanup")["profileMarkerFiles"] == []


def test_a_browser_that_cannot_start_gives_its_own_reason(fresh, tmp_path):
    broken = tmp_path / "broken"
    broken.write_text("#!/bin/sh\necho 'libnss3.so: cannot open' >&2\nexit 1\n")
    broken.chmod(0o755)
    error = fresh.fails("launch", "--browser-path", broken)
    assert (error["code"], "libnss3.so" in error["message"]) == ("browser_start_failed", True)
    assert fresh.fails("launch", "--browser-path", "/no/such")["code"] == "invalid_argument"


def test_someone_elses_port_is_neither_adopted_nor_stopped(fresh, chrome):
    assert fresh.fails("launch", "--port", chrome.port)["code"] == "invalid_argument"
    assert fresh.fails("cleanup", "--kill", "--port", chrome.port)["code"] == "invalid_argument"
    assert fresh.fails("cleanup", "--kill", "--port", claim_port(0), "--profile", chrome.profile)
    assert (chrome.profile / "SingletonLock").is_symlink()
    assert psutil.pid_exists(chrome.pid)


def test_a_failed_connect_leaves_the_earlier_choice_working(fresh, chrome, site):
    connected = fresh("connect", f"http://127.0.0.1:{chrome.port}")
    assert connected["endpoint"]["websocket_url"] == chrome.url
    assert Path(connected["config"]).is_file()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert fresh.fails("connect", silent.getsockname()[1], "--timeout", 300)
    assert fresh.fails("connect", claim_port(0))["code"] in ("browser_not_found", "http_error")
    assert fresh.fails("connect", f"ws://127.0.0.1:{site.port}/")["code"] == "websocket_error"
    assert fresh("open", site.page("still here"))["page"]["title"] == "Test"


def test_a_browser_that_dies_fails_the_command_at_once(fresh, own_chrome, site):
    fresh("connect", own_chrome.port)
    helper = fresh.helper()
    waiting = fresh.start("open", site.hang("/never"), "--timeout", 3_600_000)
    site.wait_for("/never")
    own_chrome.kill()
    assert waiting.error()["code"] == "browser_disconnected"
    until(lambda: has_ended(helper))
    assert status(fresh)["state"] == "disconnected"


def test_disconnect_fails_what_is_running_and_leaves_the_browser(fresh, chrome, site):
    fresh("connect", chrome.port)
    waiting = fresh.start("open", site.hang("/never"), "--timeout", 3_600_000)
    site.wait_for("/never")
    for _ in range(2):
        assert fresh("disconnect") == {"ok": True, "disconnected": True, "browserClosed": False}
    assert waiting.error()["code"] == "browser_disconnected"
    assert fresh("connect")["connection"] == {"mode": "endpoint"}


def test_cdp_neither_reads_nor_writes_the_choice(fresh, chrome, site):
    through = {"env": {"LOCAL_SEARCH_CDP": str(chrome.port)}}
    tab = fresh("--cdp", chrome.port, "open", site.page("<p>one"))["targetId"]
    assert fresh("eval", "document.body.innerText", **through)["value"] == "one"
    assert fresh.fails("tabs", "use", tab, **through)["code"] == "invalid_argument"
    assert status(fresh)["state"] == "unconfigured"
    fresh("connect", chrome.port)
    assert fresh("open", site.url())["targetId"] != tab
    fresh("sessions", "close", "default")


def test_a_named_profile_has_its_own_browser_and_policy(fresh, chrome, site, tmp_path):
    page = site.page("hello")
    fresh("connect", chrome.port)
    fresh("policy", "block", "127.0.0.1")
    fresh("profile", "create", "work")
    fresh("policy", "block", "localhost", "--profile", "work")
    used = fresh("profile", "use", "work", "--timeout", 90_000)
    assert used["endpoint"]["websocket_url"] != chrome.url
    assert not listening_ports(*fresh("cleanup")["pids"])
    fresh("open", page)
    assert fresh.fails("open", site.other())["code"] == "site_blocked"
    assert fresh.fails("profile", "remove", "work")["code"] == "browser_busy"

    fresh("cleanup", "--kill")
    fresh("profile", "use", "custom")
    assert fresh.fails("open", page)["code"] == "site_blocked"
    made = Path(used["profile"]["connection"]["profile"])
    removed = fresh("profile", "remove", "work")
    assert (removed["deletedFolder"], removed["keptFolder"]) == (None, str(made))
    assert fresh.fails("profile", "use", "work")["code"] == "profile_not_found"
    again = fresh("profile", "create", "work")
    assert again["profile"]["connection"]["profile"] != str(made) and str(made) in again["note"]
    assert fresh("profile", "remove", "work", "--delete-data")["deletedFolder"] is None
    assert (made / "Default" / "Cookies").exists()
    fresh("profile", "create", "back", "--dir", made)
    assert fresh("profile", "remove", "back", "--delete-data")["deletedFolder"] == str(made)
    assert not made.exists()

    (theirs := tmp_path / "theirs").mkdir()
    fresh("profile", "create", "lent", "--dir", theirs)
    assert fresh.fails("profile", "remove", "lent", "--delete-data")["code"] == "invalid_argument"
    assert fresh("profile", "remove", "lent")["deletedFolder"] is None
    assert theirs.exists()
    assert fresh.fails("profile", "create", "../up")["code"] == "invalid_argument"
