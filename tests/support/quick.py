"""Marks as `quick` each test that uses no browser's fixture, and holds it to that."""

import os
import shlex
from pathlib import Path

import pytest

from lsearch_tui.browser.drivers import driver_for

# Every fixture that can lead to a browser depends on one of these.
BROWSER_FIXTURES = {"chrome_program", "stock_chrome_program", "executable"}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if BROWSER_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker("quick")


@pytest.fixture(scope="session")
def false_browsers(tmp_path_factory):
    """A folder of programs, named as the browsers are, that only note that they were started."""
    folder = tmp_path_factory.mktemp("false-browsers")
    drivers = map(driver_for, ("chromium", "firefox", "webkit"))
    found = [it for driver in drivers for it in driver.installed({"PATH": os.environ["PATH"]})]
    for name in {"chromium", *(Path(it.path).name for it in found)}:
        (folder / name).write_text(f"#!/bin/sh\n: >{shlex.quote(f'{folder}/started')}\nexit 1\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def no_browser_if_quick(request, false_browsers):
    if not request.node.get_closest_marker("quick"):
        yield
        return
    note = false_browsers / "started"
    note.unlink(missing_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(false_browsers), prepend=os.pathsep)
        yield
    if note.exists() or BROWSER_FIXTURES.intersection(request.fixturenames):
        pytest.fail("A test that starts a browser must take a fixture such as `chrome_program`.")
