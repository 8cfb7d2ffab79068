"""What must be in place, besides pausing, for a tab's request hook to see every write."""

import time
from contextlib import suppress
from typing import Self

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.bidi.addon_questions import AddonQuestions, reply_of
from lsearch_tui.browser.bidi.frames import FrameTree
from lsearch_tui.browser.bidi.interception import Interceptor
from lsearch_tui.browser.bidi.rules_addon import RulesAddon
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.request_hook import UnheldRoute

_ANSWER_SECONDS = 5.0  # A stuck page gives none, and must still be led away.
_STARTING_SECONDS = 10.0
_LOOK_EVERY = 0.02  # An add-on that is starting announces nothing.


class Holding:
    def __init__(self, tree: FrameTree, interceptor: Interceptor, addon: RulesAddon) -> None:
        self._tab, self._tree, self._interceptor, self._addon = tree.tab, tree, interceptor, addon
        self._questions = AddonQuestions(tree.tab, interceptor, addon.channel)
        self._listening: Reply | None = None
        self._is_on = self._addon_holds = self._had_input = False
        self._route: UnheldRoute | None = "browser"  # by the add-on's last word
        self._tab.subscribe({"ended": self._on_ended})

    def _listen(self) -> Reply:
        with self._tab.changed:
            self._listening = self._listening or self._questions.listen()
            return self._listening

    def _on_ended(self, _: Json) -> None:
        if self._listening and succeeded(self._listening):
            self._tab.connection.send("script.removePreloadScript", **self._listening.result())
        if self._is_on and self._had_input:
            self._addon.last_parting = time.monotonic()

    def _say(self, deadline: Deadline, **words: object) -> str | None:
        said = self._questions.say(**words)
        self._tab.wait_briefly(
            lambda: said.done() or self._tab.dialog, deadline.within(_ANSWER_SECONDS)
        )
        return reply_of(said)

    def turn(self, is_on: bool, deadline: Deadline) -> None:
        """If the add-on cannot be had or does not hear, `expect_input` will say so."""
        self._is_on = is_on
        if is_on == self._addon_holds or self._tab.dialog or not self._addon.try_install(deadline):
            return
        self._listen()
        patience = deadline.within(_STARTING_SECONDS)
        while not self._say(deadline, isHeld=is_on):
            if self._addon.has_spoken or self._tree.main.failure or not patience.remaining():
                return
            deadline.pause(_LOOK_EVERY, "waiting for Firefox to start lsearch's add-on")
        self._addon_holds = is_on
        self._addon.note_running()

    def inherit(self, opener: Self, calls: list[Reply]) -> None:
        """The add-on keeps a popup's first request back until `calls` are answered."""
        self._interceptor.sockets.are_held = opener._interceptor.sockets.are_held
        self._is_on, self._had_input = opener._is_on, opener._had_input
        self._addon_holds = opener._addon_holds
        if opener._is_on:
            self._questions.popups = opener._questions.popups
            self._questions.popups.append([*calls, self._listen()])

    def catch_up(self, deadline: Deadline) -> None:
        """Let the hook see what a page has just requested, which passes the add-on first."""
        if self._addon_holds:
            self._say(deadline)
            self._tab.wait_briefly(lambda: not self._interceptor.is_reading, deadline)

    def expect_input(self, deadline: Deadline, *, is_allowed: bool) -> UnheldRoute | None:
        sockets = self._interceptor.sockets
        if not self._is_on:
            return "browser"
        self._had_input, sockets.are_held = True, not is_allowed
        if self._listening and not self._tab.dialog:
            reply = self._say(deadline, isHeld=True, expectsInput=True)
            self._route = None if reply == "done" else "socket" if reply else "browser"
        if self._route or sockets.any_open:
            return self._route or "socket"
        if not sockets.are_known:
            return "old page"
        return "worker" if self._has_older_worker(deadline) else None

    def _has_older_worker(self, deadline: Deadline) -> bool:
        """One that is older than the add-on may have a socket that nobody saw opened."""
        origins = {origin_of(frame.url) for frame in list(self._tree.by_id.values())}
        with suppress(LsearchError):
            return self._addon.has_older_worker(origins, deadline.within(_ANSWER_SECONDS))
        return True
