"""What the workbench's code may depend on."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import grimp

import lsearch_tui.tui

PACKAGE = lsearch_tui.tui.__name__
GRAPH = grimp.build_graph("lsearch_tui", cache_dir=None)
MODULES = sorted(GRAPH.find_descendants(PACKAGE))


@cache
def private_members(owner):
    """Those that it defines, and those that it sets or reads on `self`."""
    names = {*vars(owner), *re.findall(r"\bself\.(\w+)", inspect.getsource(owner))}
    return {name for name in names if re.match("_[a-z]", name)}


def own_names(owner):
    nodes = list(ast.walk(ast.parse(inspect.getsource(owner).strip())))
    body = [getattr(node, "name", None) or getattr(node, "id", None) for node in nodes]
    return {*body, *(node.attr for node in nodes if isinstance(node, ast.Attribute))}


def test_no_private_name_of_textuals_is_imported_used_or_overridden():
    """Ruff's SLF001 sees only those that are reached through another object."""
    found = []
    for module in map(importlib.import_module, MODULES):
        for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                paths = [f"{getattr(node, 'module', '')}.{one.name}" for one in node.names]
                found += [path for path in paths if re.match(r"\.?textual\b.*\._", path)]
        for name, owner in inspect.getmembers(module, inspect.isclass):
            for base in owner.__mro__ if owner.__module__ == module.__name__ else ():
                if base.__module__.startswith("textual."):
                    found += [f"{name}.{one}" for one in own_names(owner) & private_members(base)]
    assert found == []


def test_the_first_paint_waits_for_no_import_of_the_core():
    script = "import sys, lsearch_tui.tui.run, lsearch_tui.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    rooms = set(re.findall(r"\blsearch_tui\.(\w+)", loaded))
    assert rooms == {"base", "helper", "storage", "supervision", "tui"}
    assert re.findall(r"\blsearch_tui\.storage\.(\w+)", loaded) == ["entries"]
    light = {"notices", "card_text", "story"}
    assert set(re.findall(r"\blsearch_tui\.supervision\.(\w+)", loaded)) == light
