"""Drivers that other packages add, beside ones that are broken."""

import pytest

from tests.support.browsers import listening_ports

MODULE = """
from lsearch_tui.browser.cdp.chromium import ChromiumDriver

class Kiosk(ChromiumDriver):
    family, brands, note = "kiosk", ("booth",), "A kiosk."

class Usurper(Kiosk):
    family, brands = "firefox", ()

class Clumsy(Kiosk):
    family, brands = "clumsy", ()

    def installed(self, env):
        raise RuntimeError("no disk")
"""
ENTRY_POINTS = """[lsearch.drivers]
kiosk = kiosks:Kiosk
usurper = kiosks:Usurper
clumsy = kiosks:Clumsy
absent = no_such_module:Driver
quitter = quitter:Driver
stranger = builtins:object
"""


@pytest.fixture
def extended(fresh, tmp_path):
    record = tmp_path / "packages" / "kiosks-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: kiosks\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(ENTRY_POINTS)
    (record.parent / "kiosks.py").write_text(MODULE)
    (record.parent / "quitter.py").write_text("raise SystemExit(3)")
    fresh.env["PYTHONPATH"] = str(record.parent)
    return fresh


def test_a_packages_driver_is_launched_and_used_by_name(extended, site):
    launched = extended("launch", "--browser", "kiosk", "--headless", "--timeout", 90_000)
    assert not listening_ports(launched["pid"])
    assert launched["endpoint"]["backend"] == "kiosk"
    assert (
        "Hello" in extended("read", site.page("<p>Hello</p>"), "--browser", "booth")["page"]["text"]
    )
    assert extended("cleanup", "--kill")["pids"] == [launched["pid"]]


def test_a_broken_driver_is_reported_and_breaks_nothing_else(extended):
    browsers = extended("doctor")["browsers"]
    supported = {name for name, found in browsers.items() if found["supported"]}
    assert supported == {"chromium", "firefox", "webkit", "kiosk"}
    assert "no_such_module" in browsers["absent"]["note"]
    assert "firefox is taken" in browsers["usurper"]["note"]
    assert {"quitter", "stranger", "clumsy"} < browsers.keys()
    assert extended.fails("launch", "--browser", "absent")["code"] == "unsupported"
    assert "kiosk" in extended.fails("launch", "--browser", "lynx")["message"]
