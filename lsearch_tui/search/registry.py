"""The engines that can be named: built in, described in the config, or added by a package."""

import difflib
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError, config_error
from lsearch_tui.base.text import one_line
from lsearch_tui.search import filters
from lsearch_tui.search.engine import Engine, Layout
from lsearch_tui.search.engines import baidu, bing, brave, duckduckgo, google

DEFAULT = "google"
ENTRY_POINT = "lsearch.engines"
BUILT_IN: dict[str, Engine] = {
    module.ENGINE.name: module.ENGINE for module in (google, bing, brave, duckduckgo, baidu)
}
Source = Literal["built-in", "config", "package"]
Tables = Mapping[str, Any]

_SELECTORS = ("result", "link", "title", "snippet", "ad", "next", "empty", "blocked")
_KEYS: dict[str, type] = {"url": str, "operators": bool} | dict.fromkeys(_SELECTORS, str)
_PLACEHOLDERS = ("query", "page", *filters.NAMES)


def _packaged() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT)}


def sources(tables: Tables) -> dict[str, Source]:
    found: dict[str, Source] = dict.fromkeys(BUILT_IN, "built-in")
    for name in tables:
        found.setdefault(name, "config")
    for name in _packaged():
        found.setdefault(name, "package")
    return found


def names_in(typed: str) -> list[str]:
    """The names of a list such as "bing,duckduckgo"."""
    names = typed.replace(",", " ").split()
    if not names:
        raise LsearchError("usage_error", "`engine` needs a name.", "Name one, such as duckduckgo.")
    return names


def find_each(names: Sequence[str], tables: Tables) -> list[Engine]:
    """The distinct engines, in order, with "all" standing for every one."""
    spelt_out = (one for name in names for one in (sources(tables) if name == "all" else [name]))
    return list(
        {engine.name: engine for engine in (find(name, tables) for name in spelt_out)}.values()
    )


def find(name: str, tables: Tables) -> Engine:
    if name in tables:
        return _described(name, tables[name])
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    if point := _packaged().get(name):
        return _loaded(point)
    known = list(sources(tables))
    close = difflib.get_close_matches(name, known, 1)
    raise LsearchError(
        "usage_error",
        f"There is no engine {one_line(name, 60)!r}."
        + (f" Did you mean {close[0]}?" if close else ""),
        f"Choose from {', '.join(known)}, or all.",
    )


def _loaded(point: EntryPoint) -> Engine:
    try:
        loaded = point.load()
        if isinstance(loaded, Engine) and loaded.name == point.name:
            return loaded
        fault = f"it is not an Engine named {point.name!r}"
    except Exception as error:  # Another package's code can fail in any way.
        fault = one_line(repr(error), 200)
    message = f"The engine {point.name} ({point.value}) cannot be loaded: {fault}."
    raise LsearchError("unsupported", message, "Update or remove the package that adds it.")


def _fault(name: str, table: Any) -> str | None:
    if name in (*BUILT_IN, "all") or not re.fullmatch(r"[\w.-]+", name):
        return "needs another name: letters, digits and dashes, and not that of a built-in engine"
    if not isinstance(table, dict):
        return "must be a table"
    for key, value in table.items():
        if key not in _KEYS:
            return f"has no key {one_line(key, 40)!r}; the keys are {', '.join(_KEYS)}"
        if type(value) is not _KEYS[key]:
            return f"takes {'text' if _KEYS[key] is str else 'true or false'} for {key}"
    url = table.get("url", "")
    if not re.match(r"https?://[^/?#{}]+[/?#].*\{query\}", url) or not urls.parse(url):
        return 'needs an http(s) url with {query} after the host, such as "https://example.com/?q={query}"'
    if unknown := set(re.findall(r"\{(\w*)\}", url)).difference(_PLACEHOLDERS):
        return f"has {{{min(unknown)}}} in its url, which can hold {', '.join(_PLACEHOLDERS)}"
    if not table.get("result") and table.keys() & {"link", "title", "snippet", "ad"}:
        return "needs result, the selector of each result's block"
    return None


def _described(name: str, table: Any) -> Engine:
    if fault := _fault(name, table):
        raise config_error(f"[engines.{one_line(name, 60)}] in the config {fault}.")
    given = {key: table.get(key, "") for key in _SELECTORS}
    likely = (
        given["title"] and f"a[href]:is({given['title']}), :is({given['title']}) a[href]",
        *Layout.link,
    )
    layout = Layout(
        result=given["result"],
        link=(given["link"],) if given["link"] else tuple(filter(None, likely)),
        title=given["title"],
        snippet=(given["snippet"],) if given["snippet"] else (),
        ad=given["ad"],
    )
    return Engine(
        name=name,
        url=table["url"],
        layouts=(layout,) if layout.result else (),
        operators=table.get("operators", False),
        next=given["next"],
        empty=given["empty"],
        captcha=given["blocked"],
        internal=True,
    )
