"""An open workbench without the screen: the same client, and the events that it hears."""

import threading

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
