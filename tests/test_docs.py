"""The manual's shell examples run, its links lead somewhere, and it names every setting."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from lsearch_tui.storage.config import SETTINGS
from tests.support import engines
from tests.support.program import PROGRAM
from tests.support.shared import ROOT
from tests.support.sharing import as_new

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = """<!doctype html><title>Example Domain</title><main><h1>Example Domain</h1>
<p>This domain is for use in examples. <a href=/more>More</a></p><h2>Rate limits</h2>
<p>There are no rate limits.</p><label>Name <input id=name></label><button>Save</button></main>"""


def examples(page):
    """The shell blocks that use lsearch. Those that install it are left out."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [block for block in blocks if re.search(r"(^|\| )lsearch ", block, re.MULTILINE)]


@pytest.fixture
def lsearch(fresh, chrome, site):
    """A helper of its own, since an example's daily limit would count other tests' actions."""
    with as_new(fresh, chrome):
        yield fresh


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_shell_examples_run(lsearch, site, page):
    for route in ("example.com/", "example.com/more"):
        site.serve(route, EXAMPLE)
    for engine in engines.ROUTES:
        engines.serve(site, engine, engines.items("abcde", "rust async asyncio Fahrplan"))
    lsearch.configure("timeout = 60000\n[search]\nspacing_ms = 0")
    env = {**lsearch.env, "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{lsearch.env['PATH']}"}
    for block in examples(page):
        shell = ["bash", "-eo", "pipefail", "-c", block]
        done = subprocess.run(shell, env=env, cwd=lsearch.cwd, capture_output=True, text=True)
        assert done.returncode == 0, f"{block}\n{done.stderr}"


def test_links_lead_to_files_and_the_readme_lists_every_page():
    def linked(page):
        targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
        return {(page.parent / target).resolve() for target in targets}

    assert [path for page in PAGES for path in linked(page) if not path.exists()] == []
    assert set(PAGES[1:]) <= linked(PAGES[0])


def test_every_variable_that_is_read_is_documented():
    reading = re.compile(
        r'env(?:iron)?(?:\.get\(|\[)"([A-Z_]+)"|"([A-Z_]+)" in (?:os\.)?env|"(LOCAL_\w+[A-Z])"'
    )
    sources = (it.read_text("utf-8") for it in (ROOT / "lsearch_tui").rglob("*.py"))
    names = {"".join(found) for source in sources for found in reading.findall(source)}
    page = (ROOT / "docs" / "configuration.md").read_text()
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in page] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "configuration.md").read_text()
    assert [key for key in SETTINGS if f"`{key}`" not in page] == []
