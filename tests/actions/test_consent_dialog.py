"""Everyday Chromium under Xvfb, with its real consent dialog."""

import psutil
import pytest

from lsearch_tui.browser.processes import claim_port
from tests.support.display import EverydayChrome
from tests.support.waiting import until


@pytest.fixture
def everyday(chrome_program, tmp_path, display):
    browser = EverydayChrome(chrome_program, tmp_path / "everyday", display)
    yield browser
    browser.close()


def state(lsearch):
    return lsearch("status")["status"]["state"]


def asking(lsearch, everyday):
    running = lsearch.start("connect", "--existing", "--profile", everyday.profile)
    until(lambda: state(lsearch) == "awaiting_approval")
    return running


def sockets_to(everyday):
    """Every websocket is one more dialog."""
    port = int((everyday.profile / "DevToolsActivePort").read_text().split()[0])
    open_ones = psutil.Process(everyday.process.pid).net_connections("tcp")
    return [c.raddr for c in open_ones if c.laddr.port == port and c.status == "ESTABLISHED"]


def test_refused_then_allowed_once_for_many_commands(fresh, everyday, site):
    refused = asking(fresh, everyday)
    everyday.answer("cancel", lambda: refused.process.poll() is not None)
    assert refused.error()["code"] == "browser_approval_denied"
    assert state(fresh) == "denied"
    assert fresh.fails("tabs", "list")["code"] == "browser_not_configured"

    racing = [asking(fresh, everyday) for _ in range(3)]
    until(lambda: [e["outcome"] for e in fresh("journal")["entries"]].count("running") == 3)
    fresh("doctor")
    (only,) = until(lambda: sockets_to(everyday))  # A busy browser accepts it late.
    everyday.answer("allow", lambda: racing[0].process.poll() is not None)
    for running in racing:
        assert running.result()["connection"] == {
            "mode": "existing",
            "profile": str(everyday.profile),
        }

    fresh("open", site.page("<button onclick=\"fetch('/clicked')\">Go</button>"))
    fresh("click", "button")
    site.wait_for("/clicked")
    fresh("connect")
    fresh("doctor")
    assert sockets_to(everyday) == [only]

    fresh("disconnect")
    assert fresh.fails("tabs", "list")["code"] == "browser_disconnected"
    assert everyday.process.poll() is None
    until(lambda: sockets_to(everyday) == [])


def test_unanswered_leaves_the_earlier_choice_working(fresh, everyday, chrome):
    fresh("connect", chrome.port)
    unanswered = asking(fresh, everyday)
    assert fresh("tabs", "list")["profile"] == "custom"
    assert fresh.fails("connect", chrome.port)["code"] == "browser_busy"
    assert unanswered.error()["code"] == "browser_approval_timeout"
    assert fresh("status")["status"]["mode"] == "endpoint"
    assert fresh("tabs", "list")["tabs"]


def test_a_port_file_left_by_a_closed_browser_proves_nothing(fresh, tmp_path):
    (tmp_path / "DevToolsActivePort").write_text(f"{claim_port(0)}\n/devtools/browser/gone")
    error = fresh.fails("connect", "--existing", "--profile", tmp_path)
    assert error["code"] in ("browser_connection_failed", "browser_not_found")
    assert "remote-debugging" in error["hint"]
    assert state(fresh) == "unconfigured"
