"""Search results and engines, for people. Page text is only ever text here."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from lsearch_tui.base.text import one_line, printable
from lsearch_tui.cli.view import Terminal, view

INDENT = "    "
Json = Mapping[str, Any]


def _paint(terminal: Terminal, style: str, text: str, link: str | None = None) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    painted = (
        Style.parse(style).render(text, color_system=ColorSystem.STANDARD)
        if terminal.colour
        else text
    )
    if link and terminal.links:
        return f"\x1b]8;;{one_line(link)}\x1b\\{painted}\x1b]8;;\x1b\\"
    return painted


def _wrapped(text: str, terminal: Terminal) -> list[str]:
    """Lines that fit after the indent, counted in cells, since Chinese takes two a character."""
    from rich.console import Console
    from rich.text import Text

    width = terminal.width - len(INDENT)
    lines = Text(printable(text)).wrap(Console(file=io.StringIO()), width, overflow="fold")
    return [line.plain.rstrip() for line in lines if line.plain.strip()]


def _entry(result: Json, content: Json | None, terminal: Terminal) -> Iterator[str]:
    url = one_line(result["url"])
    margin = _paint(terminal, "yellow", f"{result['rank']:02}".ljust(len(INDENT)))
    for line in _wrapped(one_line(result["title"]), terminal):
        yield margin + _paint(terminal, "bold", line, url)
        margin = INDENT
    facts = [
        "ad" if result.get("isAd") else None,
        result.get("domain"),
        result.get("publishedAt"),
        None if result.get("kind") == "web" else result.get("kind"),
        ", ".join(result.get("engines", ())),
    ]
    if line := one_line(" · ".join(filter(None, facts))):
        yield INDENT + _paint(terminal, "green", line)
    yield INDENT + _paint(terminal, "cyan", url, url)  # Never wrapped, so that it can be copied.
    yield from (INDENT + line for line in _wrapped(one_line(result.get("snippet", "")), terminal))
    if content:
        why = (
            "the site policy rules it out"
            if content.get("blocked")
            else content.get("error", {}).get("message")
        )
        text = f"Not read: {why}" if why else content["text"]
        yield from (INDENT + _paint(terminal, "dim", line) for line in _wrapped(text, terminal))


def _notes(found: Json, meta: Json) -> Iterator[str]:
    if found["blocked"]:
        yield f"Blocked ({found['blockedKind'].replace('_', ' ')}). {found['hint']}"
    elif not found["results"]:
        yield "Nothing matches. Try other words, fewer filters or another --engine."
    for passed in meta.get("passedOver", ()):
        failure = f"{passed['engine']} failed. " * (passed["reason"] == "failed")
        yield f"Passed over: {failure}{passed['message']}"
    for engine, names in meta.get("ignoredFilters", {}).items():
        yield f"{engine} cannot apply {', '.join(f'--{name}' for name in names)}."
    for engine in meta.get("fallbackReader", ()):
        yield f"{engine}'s layout is not known, so the general reader was used."
    for engine in meta.get("offTopic", ()):
        yield f"{engine}'s results may not fit the query."
    for engine, why in meta.get("pagingStopped", {}).items():
        yield f"{engine}'s next page could not be read ({why})."
    if ranks := meta.get("unresolvedRanks"):
        yield f"Still the engine's redirect link: {', '.join(map(str, ranks))}."


@view("search", is_format=True)
def search(result: Json, params: Json, terminal: Terminal) -> str | None:
    chosen = params.get("format") or "auto"
    if chosen == "json" or (chosen == "auto" and not terminal.is_terminal):
        return None
    found, meta = result["search"], result["meta"]
    results = found["results"]
    count = f"{len(results)} result{'s' * (len(results) != 1)}" + " (cached)" * meta["cached"]
    engine = _paint(terminal, "bold magenta", one_line(result["engine"].replace(",", ", ")))
    blocks = [f"{engine} · {count} · {one_line(result['query'])}"]
    for one, content in zip(results, found.get("contents") or [None] * len(results), strict=True):
        blocks.append("\n".join(_entry(one, content, terminal)))
    notes = [line for note in _notes(found, meta) for line in _wrapped(one_line(note), terminal)]
    if found["blocked"]:
        notes.append(one_line(found["url"]))
    if notes:
        blocks.append("\n".join(_paint(terminal, "yellow", line) for line in notes))
    return "\n\n".join(blocks)


@view("engines")
def engines(result: Json, params: Json, terminal: Terminal) -> str | None:
    if not terminal.is_terminal:
        return None
    width = max(len(one_line(engine["name"])) for engine in result["engines"])
    lines = []
    for engine in result["engines"]:
        flags = [*engine["filters"], *["pages"] * engine["paging"]]
        said = (
            engine["error"]["message"]
            if "error" in engine
            else " ".join(f"--{flag}" for flag in flags)
        )
        lines.append(
            f"{_paint(terminal, 'bold', one_line(engine['name']).ljust(width))}  {one_line(said)}"
        )
    return "\n".join([*lines, "", f"Default: {one_line(result['default'])}"])
