import socket

import psutil
import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp import installs
from lsearch_tui.browser.cdp.chromium import ChromiumDriver
from lsearch_tui.browser.driver import Installed, LaunchPlan
from tests.support.driving import failure, soon
from tests.support.waiting import until


def program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def start(folder, executable, port=0, deadline=None):
    plan = LaunchPlan(str(folder / "profile"), port, executable=executable)
    return ChromiumDriver().start(plan, deadline or soon())


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("linux", "microsoft-edge"),
        ("darwin", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        ("win32", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_browsers_are_found_in_their_usual_places_after_the_named_one(tmp_path, platform, place):
    env = dict.fromkeys(("HOME", "PATH", "LOCALAPPDATA"), str(tmp_path))
    env["LOCAL_BROWSER_CHROME"] = program(tmp_path / "second")
    env["LOCAL_SEARCH_CHROME"] = first = program(tmp_path / "first")
    edge = Installed("edge", program(tmp_path / place))
    found = installs.installed(env, platform)
    assert found[0].path == first
    assert edge in found


def test_the_everyday_profile_with_debugging_on_comes_first(tmp_path):
    chrome, edge = (tmp_path / ".config" / name for name in ("google-chrome", "microsoft-edge"))
    chrome.mkdir(parents=True)
    edge.mkdir()
    (edge / "DevToolsActivePort").touch()
    env = {"HOME": str(tmp_path)}
    assert installs.everyday_profiles(None, env, "linux") == [str(edge), str(chrome)]
    assert installs.everyday_profiles("chrome", env, "linux") == [str(chrome)]


def test_wsl_finds_the_profile_of_windows_chrome(tmp_path):
    (profile := tmp_path / "AppData/Local/Google/Chrome/User Data").mkdir(parents=True)
    env = {"HOME": str(tmp_path), "PATH": f"/bin:{tmp_path}/AppData/Local/Microsoft/WindowsApps"}
    assert installs.everyday_profiles(None, env, "linux") == [str(profile)]


def test_a_browser_that_exits_gives_its_own_reason(tmp_path):
    error = failure(start, tmp_path, program(tmp_path / "b", "echo 'No libfoo.so' >&2; exit 3"))
    assert error.code == "browser_start_failed"
    assert "No libfoo.so" in error.message


def test_a_missing_browser_and_a_taken_port_are_refused(tmp_path):
    assert failure(start, tmp_path, str(tmp_path / "absent")).code == "invalid_argument"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = failure(start, tmp_path, program(tmp_path / "b"), taken.getsockname()[1])
    assert error.code == "invalid_argument"


def test_a_browser_that_never_listens_is_ended(tmp_path):
    note = tmp_path / "pid"
    wrapper = program(tmp_path / "b", f"sleep 600 & echo $! > {note}.part; mv {note}.part {note}")
    assert failure(start, tmp_path, wrapper, deadline=Deadline(1)).code == "timeout"

    def ended():
        try:
            return psutil.Process(int(note.read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert not note.exists() or until(ended)
