import contextlib
import gc
import json
import signal
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from hypothesis import HealthCheck, settings

from tests.support.browsers import NO_OMNIBOX, confined_chromium, confined_shell, start_chrome
from tests.support.display import virtual_display
from tests.support.fork_server import COLD_READER
from tests.support.keyring import running_keyring
from tests.support.program import Lsearch, forked_commands
from tests.support.sharing import as_new
from tests.support.shell import shell_will_do
from tests.support.site import Site
from tests.support.waiting import until

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job inherits an ignored Ctrl+C, and would pass that on to the program.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = ["tests.support.quick", "tests.support.schedule"]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays to the end, so looking through it for garbage is wasted work."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def cheap_commands(tmp_path_factory):
    """Starting Python for each of many thousand commands would be much of the suite's work."""
    forks_safely = sys.platform == "linux"
    with (
        forked_commands(tmp_path_factory.mktemp("home"))
        if forks_safely
        else contextlib.nullcontext()
    ):
        yield


@pytest.fixture
def unforked(monkeypatch):
    """For tests of the processes themselves, which start just as a person's do."""
    monkeypatch.setattr(Lsearch, "forkers", None)


@pytest.fixture(scope="session")
def lasting_site():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def site(lasting_site):
    """The loopback site, with no routes and no requests yet."""
    lasting_site.reset()
    yield lasting_site
    lasting_site.reset()


@pytest.fixture(scope="session")
def chrome_program(tmp_path_factory, lasting_site):
    """For the many browsers that last one test, so it starts as cheaply as it can."""
    return confined_chromium(tmp_path_factory.mktemp("bin"), lasting_site.tls_port, NO_OMNIBOX)


@pytest.fixture(scope="session")
def stock_chrome_program(tmp_path_factory, lasting_site):
    """For the browsers that tests share. Like a person's, it has pages that are not tabs."""
    return confined_chromium(tmp_path_factory.mktemp("bin"), lasting_site.tls_port)


@pytest.fixture(scope="session")
def shell_program(tmp_path_factory, lasting_site):
    return confined_shell(tmp_path_factory.mktemp("bin"), lasting_site.tls_port)


@pytest.fixture(scope="module")
def light_program(request, shell_program):
    """The headless shell, if it will do for this file."""
    return shell_program if shell_will_do(request.path) else None


@pytest.fixture(scope="session")
def lasting_chromes():
    """By program. Each starts when it is first wanted."""
    started = {}
    yield started
    for browser in started.values():
        browser.kill()


@pytest.fixture(scope="module")
def chrome(lasting_chromes, light_program, stock_chrome_program, tmp_path_factory):
    """A headless Chromium that tests share, so none may kill it or count on it being empty."""
    program = light_program or stock_chrome_program
    if program not in lasting_chromes:
        lasting_chromes[program] = start_chrome(program, tmp_path_factory.mktemp("profile"))
    browser = lasting_chromes[program]
    before = browser.tabs()
    yield browser
    for leftover in browser.tabs() - before:  # such as a killed helper's
        browser.close_tab(leftover)


@pytest.fixture
def own_chrome(light_program, chrome_program, tmp_path):
    """A headless Chromium for this test alone."""
    browser = start_chrome(light_program or chrome_program, tmp_path / "own-profile")
    yield browser
    browser.kill()


@pytest.fixture
def fresh(tmp_path, chrome_program):
    """The installed program with nothing configured."""
    program = Lsearch(tmp_path / "home", chrome_program)
    program.env[COLD_READER] = "1"
    yield program
    program.close()


@pytest.fixture(scope="session")
def lasting_lsearch(tmp_path_factory, chrome_program):
    program = Lsearch(tmp_path_factory.mktemp("lsearch") / "home", chrome_program)
    yield program
    program.close()


@pytest.fixture
def lsearch(lasting_lsearch, chrome, site):
    """The installed program, connected to the shared browser.

    Its helper is shared too. Each test starts with the default config, no tabs and new refs.
    """
    with as_new(lasting_lsearch, chrome):
        yield lasting_lsearch


@pytest.fixture(scope="session")
def keyring_env(tmp_path_factory):
    """Variables for `fresh.env`, set before its helper starts, that lead to a real keyring."""
    with running_keyring(tmp_path_factory.mktemp("keyring")) as env:
        yield env


@pytest.fixture
def display():
    """The DISPLAY of an X server of this test's own."""
    with virtual_display() as name:
        yield name


@pytest.fixture
def personal_tab(chrome, site):
    """The id of a tab that the person opened, not lsearch, on the site's /personal."""
    address = f"http://127.0.0.1:{chrome.port}/json"
    direct = build_opener(ProxyHandler({}))
    url = site.page("<button onclick=\"fetch('/touched')\">Mine</button>", "/personal", "Diary")
    tab = json.load(direct.open(Request(f"{address}/new?{url}", method="PUT")))["id"]
    until(
        lambda: any(
            t["id"] == tab and t["title"] == "Diary" for t in json.load(direct.open(address))
        )
    )
    yield tab
    chrome.close_tab(tab)
