"""Cookies: a page's cookies, with their values hidden until the person asks for one."""

import time
from typing import TYPE_CHECKING, ClassVar, NotRequired, TypedDict, cast

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.tui.dialogs.details import Details
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.dialogs.picker import Confirm
from lsearch_tui.tui.panes.pane import FILTER, ListPane, WorkPane
from lsearch_tui.tui.text import BOLD, GOOD, MUTED, Line, Span, fit, hint, joined
from lsearch_tui.tui.wording import count, site

if TYPE_CHECKING:
    from lsearch_tui.actions.cookies import Cookies

HIDDEN = "••••••"
LAST_DATE = 253_370_000_000  # the year 9999


class ListedCookie(TypedDict):
    name: str
    domain: str
    path: str
    value: NotRequired[str]
    expires: NotRequired[float]
    secure: NotRequired[bool]
    httpOnly: NotRequired[bool]


def _columns(cells: list[Span], width: int) -> Line:
    name = max(10, min(32, (width - 40) // 2))
    widths = (name, 6, name, 10, 15)
    return joined((fit([cell], n) for cell, n in zip(cells, widths, strict=True)), Span("  "))


class CookiesPane(ListPane[ListedCookie], WorkPane):
    NAME, NUMBER = "Cookies", 7
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "reveal", "show value", tooltip="Show its value, after a confirmation"),
        Binding("n", "new", "set", tooltip="Set a cookie"),
        Binding("x", "delete", "delete"),
        Binding("u", "choose_site", "other site", tooltip="List another site's cookies"),
        FILTER,
        Binding("r", "load", "reload"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._url = ""
        self._cookies: list[ListedCookie] = []

    def shown(self) -> None:
        tab = self.state.watched_tab
        if tab and tab["url"].startswith("http"):
            self._url = tab["url"]
        self.action_load()

    @work(exclusive=True)
    async def action_load(self) -> None:
        if self._url and self.state.connected:
            with self.working("Listing cookies"):
                self._cookies = await self._fetch(self._url)
        self.state_changed()

    async def _fetch(self, url: str, *, values: bool = False) -> list[ListedCookie]:
        listed = await self.app.call("cookies list", {"url": url, "show_values": values})
        cookies = cast("list[ListedCookie]", cast("Cookies", listed)["cookies"]["cookies"])
        return sorted(cookies, key=lambda cookie: cookie["name"].casefold())

    def state_changed(self) -> None:
        self.show(self.matching((cookie["name"].casefold(), cookie) for cookie in self._cookies))

    def when_empty(self) -> list[Line]:
        if self._url:
            return [[Span("No cookies.")], hint("`n` sets one, and `u` looks at another site.")]
        return [hint("Open a page with `/`, or press `u` to name a site.", "")]

    def heading(self) -> list[Line]:
        names = [Span(name, MUTED) for name in ("Name", "Value", "Domain", "Expires", "Flags")]
        columns = _columns(names, self.room.width - 2) if self.rows.items else []
        return [[Span(site(self._url), GOOD)], [], columns] if self._url else []

    def summary(self) -> Line:
        return hint(f"{count(len(self._cookies), 'cookie')} · values hidden") if self._url else []

    def identify(self, item: ListedCookie) -> object:
        return item["name"], item["domain"], item["path"]

    def draw(self, item: ListedCookie, width: int) -> list[Line]:
        ends = min(item.get("expires", -1), LAST_DATE)
        expires = time.strftime("%Y-%m-%d", time.localtime(ends)) if ends > 0 else "session"
        flags = " ".join(flag for flag in ("secure", "httpOnly") if item.get(flag))
        place = item["domain"] + item["path"].removesuffix("/")
        cells = [Span(item["name"], BOLD), Span(HIDDEN, MUTED), Span(place)]
        return [_columns([*cells, Span(expires, MUTED), Span(flags, MUTED)], width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        needs = {"choose_site": True, "new": self._url, "load": self._url, "filter": self._cookies}
        return bool(needs.get(action, self.rows.items))

    @work(group="asking")
    async def action_reveal(self) -> None:
        if not (cookie := self.rows.selected):
            return
        warning = hint("Anyone who sees it may be able to sign in as you.")
        question = Confirm("Show this cookie's value?", [Span(cookie["name"], BOLD)], warning)
        if await question.ask():
            with self.working("Fetching it"):
                with self.app.keys.held():
                    cookies = await self._fetch(self._url, values=True)
                for one in cookies:
                    if self.identify(one) == self.identify(cookie):
                        shown = Details(one["name"], [[Span(one["value"])]], one["value"])
                        self.app.push_screen(shown)

    @work(group="asking")
    async def action_delete(self) -> None:
        if not (cookie := self.rows.selected):
            return
        question = Confirm("Delete this cookie?", [Span(cookie["name"], BOLD)])
        if await question.ask():
            await self.app.attempt("cookies delete", {"name": cookie["name"], "url": self._url})

    def action_new(self) -> None:
        async def save(answers: Answers) -> object:
            return await self.app.call("cookies set", {**answers, "url": self._url})

        fields = [FormField("name", "Name"), FormField("value", "Value", secret=True)]
        self.app.push_screen(Form(f"Set a cookie for {site(self._url)}", fields, save))

    def action_choose_site(self) -> None:
        async def look(answers: Answers) -> None:
            self._cookies, self._url = await self._fetch(answers["url"]), answers["url"]
            self.state_changed()

        field = FormField("url", "Address", placeholder="example.com")
        self.app.push_screen(Form("Whose cookies?", [field], look))
