import json
import re

from lsearch_tui.browser import scripts
from tests.support.driving import soon
from tests.support.shared import ROOT


def test_every_script_function_that_python_names_exists(page, site):
    package = ROOT / "lsearch_tui"
    modules = "|".join(path.stem for path in package.glob("*/js/**/*.js"))
    calling = re.compile(rf'(?:call|use|begin|_function)\(\s*"({modules})\.(\w+)"')
    named = {pair for path in package.rglob("*.py") for pair in calling.findall(path.read_text())}
    assert len(named) > 50
    page.navigate(site.page("Scripts"), soon())

    def exports(module):
        listing = scripts.with_module(module, "(module) => JSON.stringify(Object.keys(module))")
        return json.loads(page.main.run(listing, "", soon()))

    assert [(module, name) for module, name in sorted(named) if name not in exports(module)] == []
