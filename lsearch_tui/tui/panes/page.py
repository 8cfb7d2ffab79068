"""Page: what `read` makes of a page, with its outline, its links and a way to find words."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING, ClassVar, cast
from urllib.parse import unquote

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui import document
from lsearch_tui.tui.dialogs.form import Form, FormField, as_given
from lsearch_tui.tui.dialogs.picker import MenuItem, Picker
from lsearch_tui.tui.panes.pane import WorkPane
from lsearch_tui.tui.text import BAD, BOLD, GOOD, MUTED, WARNING, Line, Span, hint, joined, spread
from lsearch_tui.tui.threads import in_thread
from lsearch_tui.tui.widgets.document_view import DocumentView, Position
from lsearch_tui.tui.widgets.rows import MOVES
from lsearch_tui.tui.wording import count, site

if TYPE_CHECKING:
    from lsearch_tui.actions.read import Read
    from lsearch_tui.reading.model import PageContent

FOCUS_TOKENS = 1500
EVERY_TOKEN = 2**31 - 1  # A budget in the config is meant for agents.


def _slug(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.casefold())


class PagePane(WorkPane):
    NAME, NUMBER, SHOWS = "Page", 5, ("read", "fetch")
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

    def __init__(self) -> None:
        super().__init__()
        self.body = self.reader = DocumentView()
        self.page: PageContent | None = None
        self._focus = ""
        self._trail: list[tuple[str, Position]] = []
        self._matches: list[int] = []
        self._match = 0
        self._failed: str | None = None

    def open(self, url: str | None, focus: str = "", back_to: Position | None = None) -> None:
        """As the person's own work. With no address, it reads what their tab is showing."""
        self.state.following = False
        self._read(url, focus, back_to)

    @work(exclusive=True)
    async def _read(self, url: str | None, focus: str, back_to: Position | None) -> None:
        self._failed = url
        budget = FOCUS_TOKENS if focus else EVERY_TOKEN
        params = {"url": url, "format": "markdown", "focus": focus or None, "max_tokens": budget}
        with self.working(f"Reading {site(url or 'your tab')[:50]}"):
            page = cast("Read", await self.app.call("read", params))["page"]
            if self.page and back_to is None and self.page["url"] != page["url"]:
                self._trail.append((self.page["url"], self.reader.top))
            self.owner, self._failed = self.state.acting_as, None
            await self._show(page, focus, back_to or (0, 0))

    def present(self, result: object, session: str) -> None:
        super().present(result, session)
        self.run_worker(self._show(cast("Read", result)["page"], "", (0, 0)), exclusive=True)

    async def _show(self, page: PageContent, focus: str, top: Position) -> None:
        if "markdown" in page:
            prepared = await in_thread(lambda: document.from_markdown(page["markdown"]))
        else:
            prepared = await in_thread(lambda: document.from_text(page.get("text", "")))
        self.page, self._focus = page, focus
        self.clear_filter()
        self.reader.show(prepared, top)
        self.filter_changed()

    def shown(self) -> None:
        tab = self.state.tab_of(self.state.acting_as)
        known = (self._failed, *((self.page["url"], self.page["finalUrl"]) if self.page else ()))
        moved_on = tab and tab["url"].startswith("http") and tab["url"] not in known
        if moved_on and not (self.busy or self.credit()):
            self._read(None, "", None)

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
        return [spread(title, self.credit(), self.room.width - 2), joined(facts), []]

    def summary(self) -> Line:
        if self.reader.link:
            return [Span(f"→ {site(self.reader.address(self.reader.link))}", "$primary")]
        if not self.page or self.has_nothing():
            return []
        parts = [hint(count(self.page["tokens"], "token")), hint(f"{self.reader.percent}%")]
        if omitted := self.page.get("omitted"):
            parts.insert(0, hint(f"{count(len(omitted), 'section')} left out", WARNING))
        elif self.page["truncated"]:
            parts.insert(0, hint("cut short", WARNING))
        if self.filter_text:
            found = f"match {self._match + 1:,} of {len(self._matches):,}"
            parts.insert(0, hint(found if self._matches else "no match", "$accent"))
        return joined(parts)

    def on_document_view_moved(self) -> None:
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
        if fragment and self.page and page in ("", self.page["finalUrl"].partition("#")[0]):
            for number, heading in self.reader.document.headings():
                if _slug(heading.words) == _slug(unquote(fragment)):
                    self.reader.go_to((number, 0))
                    return
        self.open(url)

    def action_back(self) -> None:
        url, top = self._trail.pop()
        self.open(url, back_to=top)

    def action_reload(self) -> None:
        self.open(self._failed if self.error else None)

    def filter_changed(self) -> None:
        self._matches = self.reader.document.find(self.filter_text)
        self.reader.mark(self.filter_text)
        self._go_to_match(bisect_left(self._matches, self.reader.top[0]))

    def action_match(self, step: int) -> None:
        self._go_to_match(self._match + step)

    def _go_to_match(self, number: int) -> None:
        if self._matches:
            self._match = number % len(self._matches)
            self.reader.go_to((self._matches[self._match], 0))
        self.on_document_view_moved()

    @work(group="asking")
    async def action_outline(self) -> None:
        if not (headings := self.reader.document.headings()):
            self.app.tell("This page has no headings.")
            return
        top = min(block.level for _, block in headings)
        options = [MenuItem(n, "  " * (block.level - top) + block.words) for n, block in headings]
        here = max(0, bisect_right([n for n, _ in headings], self.reader.top[0]) - 1)
        chosen = await Picker("Outline", options, start=here).ask()
        if chosen is not None:
            self.reader.go_to((chosen, 0))

    @work(group="asking")
    async def action_focus_on(self) -> None:
        words = f"Keeps the best sections, in {FOCUS_TOKENS:,} tokens. Empty shows the whole page."
        form = Form("Focus", [FormField("focus", "About", words, self._focus)], as_given)
        if (answers := await form.ask()) and (page := self.page):
            tab = self.state.tab_of(self.state.acting_as)
            is_open = tab and tab["url"] == page["finalUrl"]  # Loading it again would reset it.
            self.open(None if is_open else page["url"], answers["focus"].strip())

    def action_copy(self) -> None:
        if self.page:
            focus = {"focus": self._focus, "max_tokens": FOCUS_TOKENS} if self._focus else {}
            self.app.copy_command("read", {"url": self.page["url"], **focus})
