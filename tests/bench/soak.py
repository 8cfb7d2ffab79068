"""Eight sessions at once with the workbench open: first undisturbed, then through every fault.

The seed fixes each agent's commands and the order of the faults. It cannot fix their timing.
"""

import argparse
import random
import sqlite3
import sys
import tempfile
import threading
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench import soak_agents
from tests.bench.soak_faults import Faults, Workbench
from tests.support.browsers import confined_chromium
from tests.support.program import Lsearch
from tests.support.site import Site
from tests.support.waiting import until

SESSIONS = 8
TIMEOUT_UNDER_FAULTS_MS = 4000


class Soak:
    def __init__(self, lsearch, site, seed):
        self._lsearch, self._site, self._random = lsearch, site, random.Random(seed)
        self.agents = [soak_agents.Agent(lsearch, site, f"s{n}", seed) for n in range(SESSIONS)]
        self.workbench = Workbench(lsearch)
        self.faults = Faults(lsearch, self.workbench, self.agents, self._random)
        soak_agents.serve(site)
        lsearch.configure("[search]\nspacing_ms = 0")
        lsearch("launch", "--headless", "--port", 0, "--timeout", 90_000)
        self.workbench.open()

    @property
    def outcomes(self):
        return sum((Counter(dict(agent.outcomes)) for agent in self.agents), Counter())

    @contextmanager
    def _agents_at_work(self, fault="no fault"):
        stop = threading.Event()

        def work(agent):
            while not stop.is_set():
                agent.errand()

        threads = [threading.Thread(target=work, args=(agent,)) for agent in self.agents]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        problems = [problem for agent in self.agents for problem in agent.problems]
        assert not problems, (fault, problems)

    def _let_run(self, commands):
        goal = self.outcomes.total() + commands
        until(lambda: self.outcomes.total() >= goal or any(a.problems for a in self.agents), 3600)

    def _holdings(self):
        for session in self._lsearch("sessions", "list")["sessions"]:
            if session["name"] != "workbench":
                assert session["tabs"] <= 1, f"{session} has more than its work tab"
                self._lsearch("sessions", "close", session["name"])
        helper, tabs = self._lsearch.helper(), self._lsearch("tabs", "list")["tabs"]
        return {"tabs": len(tabs), "threads": helper.num_threads(), "files": helper.num_fds()}

    def undisturbed(self, commands):
        before = self._holdings()
        with self._agents_at_work():
            self._let_run(commands)
        # The pool of reading workers may have grown, at two pipes each.
        allowed = {**before, "files": before["files"] + 4, "threads": before["threads"] + 2}
        try:
            until(lambda: all(n <= allowed[what] for what, n in self._holdings().items()), 10)
        except AssertionError:
            raise AssertionError(f"leaked: {before} became {self._holdings()}") from None
        return before, self._holdings()

    def through(self, fault):
        true_codes = soak_agents.OUT_OF_TIME | soak_agents.FAULT_CODES.get(fault, set())
        for agent in self.agents:
            agent.allowed, agent.timeout_ms = true_codes, TIMEOUT_UNDER_FAULTS_MS
        with self._agents_at_work(fault):
            self._let_run(self._random.randint(4, 16))
            with self.faults.all[fault]():
                self._let_run(SESSIONS)
        closed = fault == "kill the workbench"
        assert closed or self.workbench.process.poll() is None, (fault, self.workbench.last_words)
        if self._lsearch("status")["status"]["state"] != "connected" or closed:
            self.workbench.kill()  # While it is open, only it may connect.
            until(lambda: not self._lsearch("status")["status"]["workbench"])
            self._lsearch("connect", "--timeout", 90_000)
            self.workbench.open()
        for agent in self._random.sample(self.agents, 2):
            agent.allowed, agent.timeout_ms = set(), 60_000
            agent.errand()
            assert agent.problems == [], f"no recovery from “{fault}”: {agent.problems}"

    def through_every_fault(self):
        for fault in self._random.sample(sorted(self.faults.all), len(self.faults.all)):
            self.through(fault)
            yield fault

    def check_the_record(self):
        received = Counter(request.body.decode() for request in self._site.seen("/clicked"))
        asked = {note: done for agent in self.agents for note, done in agent.clicks.items()}
        assert [note for note, count in received.items() if count > 1] == [], "clicked twice"
        assert received.keys() - asked.keys() == set(), "clicked on the wrong tab"
        assert [note for note, done in asked.items() if done and not received[note]] == []
        assert "error" not in self._lsearch("status")["status"]
        with closing(sqlite3.connect(self._lsearch.config / "journal.sqlite")) as journal:
            assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return received.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--commands", type=int, default=2000, help="before the faults begin")
    parser.add_argument("--rounds", type=int, default=2, help="of all twelve faults")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(Site()) as site,
        closing(Lsearch(Path(folder, "home"), confined_chromium(folder, site.tls_port))) as lsearch,
    ):
        soak = Soak(lsearch, site, args.seed)
        try:
            before, after = soak.undisturbed(args.commands)
            print(f"undisturbed: {dict(soak.outcomes)}; the helper held {before}, then {after}")
            for _ in range(args.rounds):
                for fault in soak.through_every_fault():
                    print(f"recovered from: {fault}", flush=True)
            print(f"{soak.check_the_record()} clicks, each once; in all {dict(soak.outcomes)}")
        finally:
            soak.workbench.kill()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
