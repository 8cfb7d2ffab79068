"""An open workbench without the screen: the same client, and the events that it hears."""

import contextlib
import threading

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from tests.support.waiting import until


class Supervisor:
    def __init__(self, lsearch, passphrase=None):
        self._lsearch = lsearch
        self._client = HelperClient(
            "workbench", env=lsearch.env, cwd=str(lsearch.cwd), passphrase=passphrase
        )
        self._changed = threading.Condition()
        self.events, self.state = [], None
        self.call, self.view = self._client.call, self._client.view

    def __enter__(self):
        self._stream = self._client.supervise(self._hear, lambda error: None)
        return self

    def __exit__(self, *exception):
        self._stream.close()
        until(lambda: not self._lsearch("status")["status"]["workbench"])

    def _hear(self, event):
        with self._changed:
            self.events.append(event)
            self.state = event.get("state", self.state)
            self._changed.notify_all()

    def wait_for(self, look):
        with self._changed:
            found = self._changed.wait_for(lambda: self.state and look(), 30)
        assert found, self.state
        return found

    def card(self):
        return self.wait_for(lambda: self.state["approvals"])[0]


class Answering(Supervisor):
    """Gives every card `answer`: "deny", "allow" or "remember". With None, cards wait."""

    def __init__(self, lsearch, answer="deny"):
        super().__init__(lsearch)
        self.answer, self.cards, self._seen = answer, [], set()

    def _hear(self, event):
        for card in event.get("state", {}).get("approvals", ()):
            if card["id"] not in self._seen:
                self._seen.add(card["id"])
                self.cards.append(card)
                if self.answer:
                    threading.Thread(target=self.give, args=(card, self.answer)).start()
        super()._hear(event)

    def give(self, card, answer):
        with contextlib.suppress(LsearchError):  # Another answer may have settled it.
            if answer == "deny":
                self.call("approvals deny", {"id": card["id"], "reason": "not that"})
            else:
                remember = answer == "remember" and card["canStand"]
                self.call("approvals allow", {"id": card["id"], "remember": remember})

    def settled(self, count=1):
        """The cards so far, once there are that many and none is waiting."""
        self.wait_for(lambda: len(self.cards) >= count and not self.state["approvals"])
        return self.cards
