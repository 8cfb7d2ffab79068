"""The parts of a Chromium page that the others are built on."""

from lsearch_tui.browser.cdp.file_guard import FileGuard
from lsearch_tui.browser.cdp.frames import CdpFrame, FrameTree
from lsearch_tui.browser.cdp.interception import Interceptor
from lsearch_tui.browser.cdp.navigation import CdpNavigator
from lsearch_tui.browser.cdp.popups import PopupHolder
from lsearch_tui.browser.cdp.readiness import Readiness
from lsearch_tui.browser.cdp.tab import CdpTab
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.event_page import EventPage


class PageParts(EventPage):
    tab: CdpTab
    navigator: CdpNavigator

    def __init__(self, browser: Browser, tab: CdpTab, popup_holder: PopupHolder) -> None:
        super().__init__(browser, tab, tab.info.context)
        self.popup_holder = popup_holder
        self.adopted = False  # lsearch works in this tab
        self.tree = FrameTree(tab)
        self.readiness = Readiness(tab, self.tree)
        self.interceptor = Interceptor(tab)
        self.file_guard = FileGuard(tab, self.interceptor, popup_holder)
        self.navigator = CdpNavigator(tab, self.main, self.interceptor, self.file_guard)

    @property
    def main(self) -> CdpFrame:
        return self.tree.main
