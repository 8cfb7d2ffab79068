"""The person can always stop things."""

import resource
import shutil
import signal
import stat

import pytest

from lsearch_tui.core.sessions import MAX_SESSIONS
from tests.support.program import error_of, result_of
from tests.support.supervisor import Supervisor
from tests.support.waiting import has_ended, until

NEWER = "from lsearch_tui.helper import wire; wire.VERSION = b'9/9'"


def is_paused(lsearch):
    return lsearch.fails("tabs", "list", "--timeout", 100)["code"] == "paused"


def test_another_version_can_be_paused_asked_and_ended_but_not_used(fresh, chrome):
    fresh("connect", chrome.port)
    old = fresh.helper()
    assert error_of(fresh.patched(NEWER, "tabs", "list"))["code"] == "helper_version_mismatch"
    assert result_of(fresh.patched(NEWER, "pause"))["paused"] and is_paused(fresh)
    assert result_of(fresh.patched(NEWER, "status"))["status"]["helperPid"] == old.pid
    from_python = "import lsearch_tui; assert lsearch_tui.Client().status()['status']['paused']"
    result_of(fresh.patched(f"{NEWER}; {from_python}", "disconnect"))
    assert has_ended(old)


def test_a_pause_on_a_full_disk_holds_and_outlives_the_helper(fresh, chrome):
    fresh("connect", chrome.port)
    resource.prlimit(fresh.helper().pid, resource.RLIMIT_FSIZE, (0, 0))
    assert fresh("pause") == {"ok": True, "paused": True}
    assert fresh("status")["status"]["paused"]
    old = fresh.helper()
    fresh("disconnect")
    until(lambda: has_ended(old))
    fresh("connect")
    assert is_paused(fresh)
    fresh("resume")
    fresh("tabs", "list")


@pytest.mark.parametrize("command", ["pause", "disconnect"])
def test_a_helper_whose_folder_is_deleted_stops(fresh, chrome, site, command):
    fresh("connect", chrome.port)
    orphan = fresh.helper()
    try:
        waiting = fresh.start("open", site.hang("/never"), "--timeout", 600_000)
        site.wait_for("/never")
        shutil.rmtree(fresh.config)
        fresh(command)
        assert waiting.error()["code"] == "browser_disconnected"
        until(lambda: has_ended(orphan))
    finally:
        has_ended(orphan) or orphan.kill()


def test_agents_cannot_use_up_the_persons_session(fresh, chrome, site):
    fresh("connect", chrome.port)
    steps = "".join(f"baselines list --session task-{n}\n" for n in range(MAX_SESSIONS))
    assert fresh.run("batch", stdin=steps).returncode == 0
    assert fresh.fails("tabs", "list", "--session", "one-more")["code"] == "too_large"
    with Supervisor(fresh) as person:
        assert "Tides" in person.call("read", {"url": site.page("Tides")})["page"]["text"]
        assert person.wait_for(lambda: len(person.state["sessions"]) > MAX_SESSIONS)
        assert person.call("pause")["paused"]


def test_a_fault_in_a_background_thread_is_logged(fresh, chrome):
    (fresh.cwd / "sitecustomize.py").write_text(
        "import signal, threading\n"
        "signal.signal(signal.SIGUSR1, lambda *_: threading.Thread(target=lambda: 1 / 0).start())"
    )
    fresh("connect", chrome.port, env={"PYTHONPATH": str(fresh.cwd)})
    fresh.helper().send_signal(signal.SIGUSR1)
    log = fresh.config / "last-fault.log"
    until(log.exists)
    assert "ZeroDivisionError" in log.read_text() and stat.S_IMODE(log.stat().st_mode) == 0o600
