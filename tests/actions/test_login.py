import os
import subprocess

from tests.support.browsers import listening_ports
from tests.support.waiting import until

SLOW = ("--timeout", 90_000)


def shows_window(display, title):
    command = ["xdotool", "search", "--onlyvisible", "--name", title]
    env = {**os.environ, "DISPLAY": display}
    return subprocess.run(command, env=env, capture_output=True).returncode == 0


def test_without_a_display_nothing_is_started_or_chosen(fresh):
    assert fresh.fails("login")["code"] == "unsupported"
    assert fresh("status")["status"]["state"] == "unconfigured"
    assert not (fresh.config / "chrome-profile").exists()


def test_it_ends_with_a_window_or_says_why_not(fresh, site, display, chrome):
    screen = {"DISPLAY": display}
    fresh("launch", "--headless", *SLOW)
    assert fresh.fails("login", *SLOW, env=screen)["code"] == "browser_busy"
    fresh("cleanup", "--kill", *SLOW)

    first = fresh("login", site.page("", "/one", title="First door"), *SLOW, env=screen)
    until(lambda: shows_window(display, "First door"))
    assert first["chosen"]
    assert not listening_ports(*fresh("cleanup")["pids"])
    status = fresh("status")["status"]
    assert (status["state"], status["mode"]) == ("connected", "managed")
    assert fresh("policy", "show")["policy"]["mode"] == "ask-to-send"

    fresh("connect", chrome.port, *SLOW)
    second = fresh("login", site.page("", "/two", title="Second door"), *SLOW, env=screen)
    until(lambda: shows_window(display, "Second door"))
    assert (second["profile"], second["chosen"]) == (first["profile"], False)
    assert fresh("status")["status"]["mode"] == "endpoint"
