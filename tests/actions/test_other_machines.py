"""What macOS, snaps and Flatpaks do differently, as far as it can be shown without them."""

import errno
import os
from pathlib import Path

import pytest

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp import installs
from lsearch_tui.browser.cdp.chromium import ChromiumDriver
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.catalogue.caller import Caller, Options
from lsearch_tui.core import gate
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import address, lifecycle
from tests.support.program import Lsearch
from tests.support.site import Reply


def barred(*_, **__):
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def test_a_sandbox_is_told_the_socket_and_the_settings_that_open_it(tmp_path, monkeypatch):
    monkeypatch.setattr(address, "reach", barred)
    with pytest.raises(LsearchError) as raised:
        lifecycle.find(str(tmp_path), start_with=None)
    assert address.socket_path(str(tmp_path)) in raised.value.message
    assert all(it in raised.value.hint for it in ("network_access", "allowUnixSockets", "mcp"))


def test_everyday_chrome_is_asked_at_its_usual_port_if_its_folder_is_barred(
    tmp_path, monkeypatch, site
):
    read_text = Path.read_text
    monkeypatch.setattr(
        Path,
        "read_text",
        lambda path, *a, **k: (barred if "Active" in path.name else read_text)(path, *a, **k),
    )
    monkeypatch.setattr(installs, "everyday_profiles", lambda *_: [str(tmp_path / "chrome")])
    usual = Endpoint(f"ws://127.0.0.1:{site.port}/devtools/browser", asks_consent=True)
    monkeypatch.setattr(ChromiumDriver, "usual_everyday", usual)
    hub, caller = Hub(tmp_path), Caller("cli", str(tmp_path), {}, barred)

    def failure(**params):
        with pytest.raises(LsearchError) as raised:
            gate.run(hub, caller, "connect", {"existing": True, **params}, Options())
        return raised.value

    assert "Full Disk Access" in failure(profile="another").hint
    assert not site.requests
    assert "Full Disk Access" in failure().hint
    site.serve("/devtools/browser", Reply("", status=403))
    assert failure().code == "browser_approval_denied"
    hub.database.close()


@pytest.mark.parametrize(
    ("program", "script", "home"),
    [
        ("snap/bin/chromium", "", "snap/chromium/common"),
        ("bin/chromium-browser", 'exec /snap/bin/chromium "$@"', "snap/chromium/common"),
        ("flatpak/exports/bin/org.chromium.Chromium", "", ".var/app/org.chromium.Chromium"),
        ("bin/chromium", "", "config"),
    ],
)
def test_profiles_are_made_where_a_confined_browser_may_write(tmp_path, program, script, home):
    (executable := tmp_path / program).parent.mkdir(parents=True)
    executable.write_text(f"#!/bin/sh\n{script}\n")
    executable.chmod(0o755)
    lsearch = Lsearch(tmp_path / "home", str(executable))
    assert Path(lsearch("cleanup")["profile"]).is_relative_to(lsearch.home / home)
    made = Path(lsearch("profile", "create", "work")["profile"]["connection"]["profile"])
    assert made.is_relative_to(lsearch.home / home)
    made.mkdir(parents=True)
    assert lsearch("profile", "remove", "work", "--delete-data")["deletedFolder"] == str(made)
