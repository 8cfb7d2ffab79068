"""Many small cases on one page, each answered by a page script's function."""

import json

import pytest

from lsearch_tui.browser import scripts
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from tests.support.driving import soon

MARK = "data-case"


@pytest.fixture(scope="module")
def page(chrome):
    browser = driver_for("chromium").connect(Endpoint(chrome.url), Listener(), soon())
    tab = browser.new_tab(soon())
    with tab.awake(soon()):
        yield tab
    browser.close_tab(tab.id, soon())
    browser.disconnect()


def answers(page, site, cases, function, head="", given="it"):
    """In a case, ` @` marks the element to ask about, and `%` makes an id the case's own."""
    body = "".join(
        f"<div>{case.replace(' @', f' {MARK}={number}').replace('%', f'case{number}')}</div>"
        for number, case in enumerate(cases)
    )
    page.navigate(site.page(head + body), soon())
    module, name = function.split(".")
    ask = f"""(module) => JSON.stringify(Object.fromEntries(
      [...document.querySelectorAll("[{MARK}]")]
        .map((it) => [it.dataset.case, module.{name}({given})])
    ))"""
    found = json.loads(page.main.run(scripts.with_module(module, ask), "", soon()))
    return {case: found[str(number)] for number, case in enumerate(cases)}
