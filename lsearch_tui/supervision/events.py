"""Telling watchers what happens, without ever waiting for one."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.storage.entries import Entry

# A journal entry, with its result if the workbench follows that action.
News = tuple[Entry, dict[str, Any] | None]
# Parts of the picture that are sent whole, and only once however often they changed meanwhile.
Topic = Literal["state", "tabs"]
BACKLOG = 500
BACKLOG_WITH_RESULTS = 8


class Subscription:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._events: deque[News] = deque(maxlen=BACKLOG)
        self._topics: set[Topic] = {"state", "tabs"}
        self._lagged = False

    def put(self, entry: Entry, result: dict[str, Any] | None) -> None:
        with self._changed:
            self._lagged |= len(self._events) == BACKLOG
            self._events.append(
                (entry, result if len(self._events) < BACKLOG_WITH_RESULTS else None)
            )
            self._changed.notify()

    def mark(self, topics: tuple[Topic, ...]) -> None:
        with self._changed:
            self._topics.update(topics)
            self._changed.notify()

    def take(self, deadline: Deadline) -> tuple[bool, list[News], list[Topic]]:
        """Wait for news. The flag says that some was dropped before it."""
        with self._changed:
            deadline.wait_for(self._changed, lambda: self._events or self._topics, "watching")
            taken = self._lagged, list(self._events), sorted(self._topics)
            self._events.clear()
            self._topics.clear()
            self._lagged = False
        return taken


class Events:
    def __init__(self) -> None:
        self._subscriptions: list[Subscription] = []

    @contextmanager
    def subscribed(self) -> Iterator[Subscription]:
        subscription = Subscription()
        self._subscriptions.append(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)

    def publish(self, entry: Entry, result: dict[str, Any] | None = None) -> None:
        for subscription in list(self._subscriptions):
            subscription.put(entry, result)

    def changed(self, *topics: Topic) -> None:
        for subscription in list(self._subscriptions):
            subscription.mark(topics)
