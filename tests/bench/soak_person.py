"""The soak's person, who answers every card at random and remembers each answer."""

import contextlib
import json
import random
import re
import threading
from collections import defaultdict

from lsearch_tui.base.errors import LsearchError
from tests.support.supervisor import Answering

_NOTE = re.compile(r"s\d+x\d+n\d+|K\d{10}")
_ALLOWS, _LONGEST_THOUGHT = 0.6, 0.5


class _AtTheWorkbench(Answering):
    def __init__(self, lsearch, answer):
        super().__init__(lsearch)
        self.give = lambda card, _: answer(self, card)

    def _hear(self, event):
        super()._hear(event)
        self.events.clear()


class Person:
    """`answers` has, by note, "allowed", "refused", "too late", or "unsure" if no reply came."""

    def __init__(self, lsearch, seed):
        self._lsearch, self._seed = lsearch, seed
        self._present = contextlib.ExitStack()
        self.answers = defaultdict(list)

    def arrive(self):
        self._present.enter_context(_AtTheWorkbench(self._lsearch, self._answer))

    def leave(self):
        self._present.close()

    def allows(self, note):
        return random.Random(f"{self._seed} {note}").random() < _ALLOWS

    def _answer(self, workbench, card):
        shown = json.dumps([card[it] for it in ("reason", "fields", "value", "summary")])
        note = next(iter(_NOTE.findall(shown)), shown)
        answers, allows = self.answers[note], self.allows(note)
        threading.Event().wait(random.Random(note).uniform(0, _LONGEST_THOUGHT))
        answers.append("unsure" if allows else "refused")
        try:
            workbench.call(f"approvals {'allow' if allows else 'deny'}", {"id": card["id"]})
        except LsearchError as error:
            if error.code == "approval_not_found":
                answers[-1] = "too late"
        else:
            answers[-1] = "allowed" if allows else "refused"
