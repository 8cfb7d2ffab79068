"""Many small cases on one page, each answered by a page script's function."""

import json

import pytest

from lsearch_tui.browser import scripts
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from tests.support.driving import soon

MARK = "data-case"


@pytest.fixture(scope="module")
def tab(chrome):
    browser = driver_for("chromium").connect(Endpoint(chrome.url), Listener(), soon())
    page = browser.new_tab(soon())
    with page.awake(soon()):
        yield page
    browser.close_tab(page.id, soon())
    browser.disconnect()


def answers(tab, site, cases, function, head="", more=""):
    """In a case, ` @` marks the element to ask about, and `%` makes an id the case's own."""
    body = "".join(
        f"<div>{case.replace(' @', f' {MARK}={number}').replace('%', f'case{number}')}</div>"
        for number, case in enumerate(cases)
    )
    tab.navigate(site.page(head + body), soon())
    module, name = function.split(".")
    ask = f"""(module) => JSON.stringify(Object.fromEntries(
      [...document.querySelectorAll("[{MARK}]")]
        .map((it) => [it.dataset.case, module.{name}(it, {more})])
    ))"""
    found = json.loads(tab.main.run(scripts.with_module(module, ask), "", soon()))
    return {case: found[str(number)] for number, case in enumerate(cases)}
