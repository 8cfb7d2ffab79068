"""The parts of a Firefox page that the others are built on, and what all its pages share."""

from dataclasses import dataclass, field
from typing import Self

from lsearch_tui.base.turns import Turns
from lsearch_tui.browser.bidi.file_guard import FileGuard
from lsearch_tui.browser.bidi.frames import BidiFrame, FrameTree
from lsearch_tui.browser.bidi.holding import Holding
from lsearch_tui.browser.bidi.interception import Interceptor
from lsearch_tui.browser.bidi.navigation import BidiNavigator
from lsearch_tui.browser.bidi.rules_addon import RulesAddon
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Connection, Json
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.event_page import EventPage
from lsearch_tui.browser.page import TabInfo


@dataclass
class Firefox:
    connection: Connection
    addon: RulesAddon
    headless: bool = False
    shares_disk: bool = False
    contexts: set[str] = field(default_factory=set)  # the containers that lsearch made
    front: Turns = field(default_factory=Turns)  # held while a tab must stay in front
    focused: str | None = None


class PageParts(EventPage):
    tab: BidiTab
    navigator: BidiNavigator

    def __init__(self, browser: Browser, firefox: Firefox, described: Json) -> None:
        tab = BidiTab(firefox.connection, described["context"])
        super().__init__(browser, tab, described["userContext"])
        self.firefox = firefox
        self.title = ""
        self.first_address = ""  # that it was sent to
        self.expects_tab = False  # A modified click opens a tab that names no opener.
        self.opener: Self | None = None
        self.tree = FrameTree(tab, described, shares_disk=firefox.shares_disk)
        self.interceptor = Interceptor(tab, self.filter)
        self.file_guard = FileGuard(tab, self.interceptor, shares_disk=firefox.shares_disk)
        self.navigator = BidiNavigator(tab, self.main, self.file_guard)
        self.holding = Holding(self.tree, self.interceptor, firefox.addon)

    @property
    def main(self) -> BidiFrame:
        return self.tree.main

    def info(self) -> TabInfo:
        is_unborn = self.opener and self.url == "about:blank" and not self.navigator.commits
        url = (is_unborn and self.first_address) or self.url
        context = self.context if self.context in self.firefox.contexts else None
        return TabInfo(self.id, self.title, url, self.tab.subscription is not None, context)
