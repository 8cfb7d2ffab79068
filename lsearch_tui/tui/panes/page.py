"""Page: what `read` makes of a page, with its outline, its links and a way to find words."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import ClassVar
from urllib.parse import unquote

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import document
from lsearch_tui.tui.bridge import Json, in_thread
from lsearch_tui.tui.dialogs.form import Form, Question, as_given
from lsearch_tui.tui.dialogs.picker import Option, Picker
from lsearch_tui.tui.panes.work import WorkPane
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import (
    BAD,
    BOLD,
    GOOD,
    MUTED,
    WARNING,
    Line,
    Span,
    count,
    hint,
    joined,
    site,
    spread,
)
from lsearch_tui.tui.widgets.reader import Place, Reader
from lsearch_tui.tui.widgets.rows import MOVES

FOCUS_TOKENS = 1500
EVERY_TOKEN = 2**31 - 1  # A budget in the config is meant for agents.


def _slug(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.casefold())


class PagePane(WorkPane):
    NAME, NUMBER = "Page", 5
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow_selected", "follow", tooltip="Follow the selected link"),
        Binding(
            "right",
            "link(1)",
            "links",
            key_display="←→",
            tooltip="Select the next or previous link",
        ),
        Binding("left", "link(-1)", show=False),
        Binding("n", "match(1)", "next", tooltip="Go to the next match (N: the previous)"),
        Binding("N", "match(-1)", show=False),
        Binding("backspace", "back", "back", key_display="⌫", tooltip="Go back to the page before"),
        Binding("o", "outline", "outline", tooltip="Jump to a heading"),
        Binding("f", "filter", "find", tooltip="Find words"),
        Binding("s", "focus_on", "focus", tooltip="Keep only the sections about a question"),
        Binding("r", "reload", "read your tab", tooltip="Read what your tab shows now"),
        Binding("c", "copy", "copy command"),
        Binding("space", "move('page_down')", show=False),
        *MOVES,
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.body = self.reader = Reader()
        self.page: Json = {}
        self._focus = ""
        self._trail: list[tuple[str, Place]] = []
        self._matches: list[int] = []
        self._match = 0
        self._failed: str | None = None

    def _params(self, url: str | None, focus: str) -> Json:
        budget = FOCUS_TOKENS if focus else EVERY_TOKEN
        return {"url": url, "format": "markdown", "focus": focus or None, "max_tokens": budget}

    @work(exclusive=True)
    async def read(self, url: str | None, focus: str = "", back_to: Place | None = None) -> None:
        """With no address, it reads what the person's tab is showing."""
        self._failed = url
        with self.working(f"Reading {site(url or 'your tab')[:50]}"):
            page = (await self.bench.call("read", self._params(url, focus)))["page"]
            if self.page and back_to is None and self.page["url"] != page["url"]:
                self._trail.append((self.page["url"], self.reader.top))
            self.owner, self._failed = self.scene.seat, None
            await self._show(page, focus, back_to or (0, 0))

    def present(self, result: Json, session: str) -> None:
        super().present(result, session)
        self.run_worker(self._show(result["page"], "", (0, 0)), exclusive=True)

    async def _show(self, page: Json, focus: str, top: Place) -> None:
        if "markdown" in page:
            prepared = await in_thread(lambda: document.from_markdown(page["markdown"]))
        else:
            prepared = await in_thread(lambda: document.from_text(page.get("text", "")))
        self.page, self._focus, self._matches = page, focus, []
        self.clear_filter()
        self.reader.show(prepared, top)
        self.redraw()

    def shown(self) -> None:
        tab = self.scene.tab_of(self.scene.seat)
        known = (self.page.get("url"), self.page.get("finalUrl"), self._failed)
        moved_on = tab and tab["url"].startswith("http") and tab["url"] not in known
        if moved_on and not (self.busy or self.credit()):
            self.read(None)

    def has_nothing(self) -> bool:
        return not self.page or not self.reader.document.blocks

    def when_empty(self) -> list[Line]:
        if self.page:
            return [[Span("This page has no text.")], hint("`6` lists its elements, `8` shows it.")]
        return [
            hint("Press `/` and type an address, or `enter` on a search result.", ""),
            hint("What an agent reads shows here too."),
        ]

    def heading(self) -> list[Line]:
        if not (page := self.page):
            return []
        card = page["card"]
        facts = [[Span(site(page["finalUrl"])[:70], GOOD)]]
        if (page["status"] or 0) >= 400:
            facts.insert(0, [Span(f"✗ HTTP {page['status']}", BAD)])
        if self._focus:
            facts.append([Span(f"focus: {self._focus}", "$accent")])
        about = (card.get("type"), card.get("site"), card.get("author"))
        facts += [[Span(f, MUTED)] for f in (*about, card.get("published", "")[:10]) if f]
        title = [Span(page["title"][:300] or "Untitled", BOLD)]
        return [spread(title, self.credit(), self.size.width - 2), joined(facts), []]

    def summary(self) -> Line:
        if self.reader.link:
            return [Span(f"→ {site(self.reader.address(self.reader.link))}", "$primary")]
        if self.has_nothing():
            return []
        parts = [hint(count(self.page["tokens"], "token")), hint(f"{self.reader.percent}%")]
        if omitted := self.page.get("omitted"):
            parts.insert(0, hint(f"{count(len(omitted), 'section')} left out", WARNING))
        elif self.page["truncated"]:
            parts.insert(0, hint("cut short", WARNING))
        if self.wanted:
            found = f"match {self._match + 1:,} of {len(self._matches):,}"
            parts.insert(0, hint(found if self._matches else "no match", "$accent"))
        return joined(parts)

    def on_reader_moved(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        needs = {"follow_selected": self.reader.link, "match": self._matches, "back": self._trail}
        return action == "reload" or bool(needs.get(action, self.page))

    def action_move(self, where: str) -> None:
        self.reader.move(where)

    def action_link(self, step: int) -> None:
        self.reader.step_link(step)

    def action_follow_selected(self) -> None:
        if self.reader.link:
            self.action_follow(*self.reader.link)

    def action_follow(self, block: int, link: int) -> None:
        url = self.reader.address((block, link))
        page, _, fragment = url.partition("#")
        if fragment and page in ("", self.page["finalUrl"].partition("#")[0]):
            for number, heading in self.reader.document.headings():
                if _slug(heading.words) == _slug(unquote(fragment)):
                    self.reader.go_to((number, 0))
                    return
        self.board.read(url)

    def action_back(self) -> None:
        url, top = self._trail.pop()
        self.board.take_the_wheel()
        self.read(url, back_to=top)

    def action_reload(self) -> None:
        self.board.read(self._failed if self.error else None)

    def wanted_changed(self) -> None:
        self._matches = self.reader.document.find(self.wanted)
        self.reader.mark(self.wanted)
        self._go_to_match(bisect_left(self._matches, self.reader.top[0]))

    def action_match(self, step: int) -> None:
        self._go_to_match(self._match + step)

    def _go_to_match(self, number: int) -> None:
        if self._matches:
            self._match = number % len(self._matches)
            self.reader.go_to((self._matches[self._match], 0))
        self.on_reader_moved()

    @work(group="asking")
    async def action_outline(self) -> None:
        if not (headings := self.reader.document.headings()):
            self.bench.tell("This page has no headings.")
            return
        top = min(block.level for _, block in headings)
        options = [Option(n, "  " * (block.level - top) + block.words) for n, block in headings]
        here = max(0, bisect_right([n for n, _ in headings], self.reader.top[0]) - 1)
        chosen = await self.app.push_screen_wait(Picker("Outline", options, start=here))
        if chosen is not None:
            self.reader.go_to((chosen, 0))

    @work(group="asking")
    async def action_focus_on(self) -> None:
        words = f"Keeps the best sections, in {FOCUS_TOKENS:,} tokens. Empty shows the whole page."
        form = Form("Focus", [Question("focus", "About", words, self._focus)], as_given)
        if answers := await self.app.push_screen_wait(form):
            self.board.take_the_wheel()
            self.read(self._address_to_load(), answers["focus"].strip())

    def _address_to_load(self) -> str | None:
        """None if the person's tab already shows the page, which loading again would reset."""
        tab = self.scene.tab_of(self.scene.seat)
        return None if tab and tab["url"] == self.page["finalUrl"] else self.page["url"]

    def action_copy(self) -> None:
        params = self._params(self.page["url"], self._focus) | {"format": None}
        self.bench.copy_command("read", params if self._focus else {"url": params["url"]})
