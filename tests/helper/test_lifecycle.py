import contextlib
import os
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import address, wire
from lsearch_tui.helper.caller_tasks import CallerTasks
from tests.support.program import PROGRAM, Lsearch, result_of
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("unforked")


def helpers_of(lsearch):
    everyone = psutil.process_iter(["cmdline"])
    return [p for p in everyone if (p.info["cmdline"] or [""])[-1] == str(lsearch.config)]


def test_a_killed_helper_is_a_disconnection_and_racing_connects_start_one(fresh, chrome, site):
    fresh("connect", chrome.port)
    waiting = fresh.start("open", site.hang("/never"), "--timeout", 3_600_000)
    site.wait_for("/never")
    fresh.helper().kill()
    assert waiting.error()["code"] == "browser_disconnected"
    assert fresh.fails("tabs", "list")["code"] == "browser_disconnected"
    assert helpers_of(fresh) == []

    for racing in [fresh.start("connect") for _ in range(3)]:
        racing.result()
    assert [p.pid for p in helpers_of(fresh)] == [fresh("status")["status"]["helperPid"]]
    assert fresh("journal")["entries"][1]["outcome"] == "interrupted"


def test_a_frozen_helper_times_out_runs_nothing_late_and_is_replaced(fresh, chrome, site):
    fresh("connect", chrome.port)
    frozen = fresh.helper()
    frozen.suspend()
    assert fresh.fails("open", site.page("late"), "--timeout", 100)["code"] == "timeout"
    frozen.resume()
    fresh("tabs", "list")
    assert [entry["action"] for entry in fresh("journal")["entries"]] == ["connect", "tabs list"]

    frozen.suspend()
    fresh("pause", "--timeout", 100)
    fresh("disconnect", "--timeout", 100)
    status = fresh("status")["status"]
    assert (status["helperPid"], status["paused"]) == (None, True)


def test_a_caller_who_cannot_see_the_socket_gets_no_second_helper(fresh, chrome):
    fresh("connect", chrome.port)
    os.unlink(address.socket_path(str(fresh.config)))
    assert fresh.fails("connect", chrome.port)["code"] == "helper_unreachable"
    assert len(helpers_of(fresh)) == 1


def test_a_deep_config_folder_works_and_everything_is_private(tmp_path, chrome):
    deep = Lsearch(tmp_path / ("deep" * 30))
    try:
        shell = f'echo "$({PROGRAM} connect {chrome.port})"'  # Hangs if a pipe is inherited.
        result_of(
            subprocess.run(["sh", "-c", shell], env=deep.env, capture_output=True, timeout=90)
        )
        assert deep("status", env={"TMPDIR": "/x", "XDG_RUNTIME_DIR": "/y"})["status"]["helperPid"]
        socket_path = Path(address.socket_path(str(deep.config)))
        assert len(str(socket_path)) < 104
        for path in (socket_path.parent, socket_path, deep.config, *deep.config.rglob("*")):
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
        deep("disconnect")
    finally:
        deep.close()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can play another user")
def test_another_user_is_turned_away_even_at_an_open_socket(lsearch):
    folder = os.open(Path(address.socket_path(str(lsearch.config))).parent, os.O_RDONLY)
    visit = (
        "import os, socket, sys\n"
        f"os.fchdir({folder}); name, = (n for n in os.listdir() if n == sys.argv[1])\n"
        "os.chmod('.', 0o711); os.chmod(name, 0o666); os.seteuid(65534)\n"
        "s = socket.socket(socket.AF_UNIX); s.connect(name); print(s.recv(1))\n"
        "os.seteuid(0); os.chmod('.', 0o700); os.chmod(name, 0o600)"
    )
    name = Path(address.socket_path(str(lsearch.config))).name
    done = subprocess.run(
        [sys.executable, "-c", visit, name], pass_fds=[folder], capture_output=True, timeout=20
    )
    os.close(folder)
    assert done.stdout == b"b''\n"


def test_interrupting_a_command_cancels_it_quietly(lsearch, site):
    waiting = lsearch.start("tabs", "new", site.hang("/never"), "--timeout", 3_600_000)
    site.wait_for("/never")
    waiting.process.send_signal(signal.SIGINT)
    done = waiting.finish()
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
    until(lambda: lsearch("journal")["entries"][-1]["outcome"] == "cancelled")
    assert [tab for tab in lsearch("tabs", "list")["tabs"] if tab["session"]] == []


def test_no_bytes_on_the_socket_harm_the_helper(lsearch):
    before = lsearch("status")["status"]
    greeting = st.sampled_from([b"", wire.VERSION + b"\0"])
    shapes = st.sampled_from(
        [b"{}", b"[]", b'{"do":"call"}', b'{"do":"view","source":1}', b"/\0\0x"]
    )

    @given(
        st.sampled_from([b"C", b"R", b"k", b"\xff"]), greeting, st.binary() | shapes, st.booleans()
    )
    def send(kind, start, rest, framed):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address.socket_path(str(lsearch.config)))
            wire.send(connection, kind, start + rest) if framed else connection.sendall(kind + rest)
            connection.shutdown(socket.SHUT_WR)
            with contextlib.suppress(ConnectionError):
                while True:
                    assert wire.receive(connection)[0] in b"afv"

    send()
    assert lsearch("status")["status"] == before


def test_the_caller_touches_only_paths_that_it_named(tmp_path):
    tasks = CallerTasks(["screenshot", "new/a.png", "--har=b.har"], str(tmp_path))
    tasks.perform("write", "new/a.png", b"1")
    tasks.perform("write", "b.har", b"2")
    for do_task in ("write", "read"):
        with pytest.raises(LsearchError, match="did not name"):
            tasks.perform(do_task, "c", b"3")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.png", "b.har", "new"]
