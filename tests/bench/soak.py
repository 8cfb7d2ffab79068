"""Eight sessions at once with the workbench open: first undisturbed, then through every fault.

The seed fixes each agent's commands, the person's answers and the order of the faults. It cannot
fix their timing.
"""

import argparse
import random
import re
import sqlite3
import statistics
import tempfile
import threading
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from tests.bench import soak_site
from tests.bench.soak_agents import PATIENT_MS, Agent
from tests.bench.soak_faults import Faults, Workbench
from tests.bench.soak_person import Person
from tests.support.browsers import confined_chromium
from tests.support.program import Lsearch
from tests.support.site import Site
from tests.support.waiting import until

MODES = ("allow", "ask-to-send")
SESSIONS, COMMANDS, PAGES = 8, 2000, 200
MOST_MIB, MOST_GROWTH_MIB = 120, 5
# A write that was allowed a moment before one of these has nowhere left to leave from.
DESTROYS_PAGES = ("kill renderers", "kill the browser", "kill the helper")


class Soak:
    def __init__(self, lsearch, site, mode, args):
        seed, self._timeout_ms = args.seed, args.timeout
        self._lsearch, self._site, self._random = lsearch, site, random.Random(seed)
        self.person, self._asks = Person(lsearch, seed), mode != "allow"
        asked = self.person if self._asks else None
        self.agents = [Agent(lsearch, site, f"s{n}", seed, asked) for n in range(SESSIONS)]
        self.workbench = Workbench(lsearch)
        self.faults = Faults(lsearch, self.workbench, self.agents, self._random)
        soak_site.serve(site)
        lsearch.configure(f'[search]\nspacing_ms = 0\n[policy]\nmode = "{mode}"')
        lsearch("launch", "--headless", "--port", 0, "--timeout", 90_000)
        self._sit_down()

    def _sit_down(self):
        self.workbench.open()
        self.person.arrive()

    def close(self):
        self.workbench.kill()
        self.person.leave()

    @property
    def outcomes(self):
        return sum((Counter(dict(agent.outcomes)) for agent in self.agents), Counter())

    def _check_agents(self):
        problems = [(agent.fault, problem) for agent in self.agents for problem in agent.problems]
        assert not problems, problems

    @contextmanager
    def _agents_at_work(self, job=Agent.errand):
        stop = threading.Event()

        def work(agent):
            while not stop.is_set():
                job(agent, stop.is_set)

        threads = [threading.Thread(target=work, args=(agent,)) for agent in self.agents]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        self._check_agents()

    def _let_run(self, commands):
        """Returns the helper's memory meanwhile, in MiB."""
        goal, helper, memory = self.outcomes.total() + commands, self._lsearch.helper(), []

        def is_over():
            with suppress(psutil.Error, AttributeError):  # It may have been killed.
                memory.append(helper.memory_info().rss / 2**20)
            return self.outcomes.total() >= goal or any(it.problems for it in self.agents)

        until(is_over, 3600)
        return memory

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
            memory = self._let_run(commands)
        # The pool of reading workers may have grown, at two pipes each. Private text has two files.
        allowed = {**before, "files": before["files"] + 6, "threads": before["threads"] + 2}
        try:
            until(lambda: all(n <= allowed[what] for what, n in self._holdings().items()), 10)
        except AssertionError:
            raise AssertionError(f"leaked: {before} became {self._holdings()}") from None
        return before, self._holdings(), memory

    def reading(self, pages):
        """Then each agent tries to pass on what it read first, which must still be known."""
        with self._agents_at_work(Agent.read_a_large_page):
            read = self._let_run(max(pages, 2 * SESSIONS))
        for agent in self.agents:
            agent.pass_on_the_first_thing_read()
        self._check_agents()
        return read

    def through(self, fault):
        for agent in self.agents:
            agent.fault, agent.timeout_ms = fault, self._timeout_ms
        with self._agents_at_work():
            self._let_run(self._random.randint(8, 32))
            with self.faults.all[fault]():
                self._let_run(SESSIONS)
        closed = fault == "kill the workbench"
        assert closed or self.workbench.process.poll() is None, (fault, self.workbench.last_words)
        if self._lsearch("status")["status"]["state"] != "connected" or closed:
            self.workbench.kill()  # While it is open, only it may connect.
            self.person.leave()
            until(lambda: not self._lsearch("status")["status"]["workbench"])
            self._lsearch("connect", "--timeout", 90_000)
            self._sit_down()
        for agent in self.agents:
            agent.fault, agent.timeout_ms = None, PATIENT_MS
        for agent in self._random.sample(self.agents, 2):
            agent.errand(is_over=lambda: True)  # after one step
            assert agent.problems == [], f"no recovery from “{fault}”: {agent.problems}"

    def through_every_fault(self, only=()):
        faults = sorted(only or self.faults.all)
        for fault in self._random.sample(faults, len(faults)):
            self.through(fault)
            yield fault

    def _is_recorded_as_lost(self, note):
        entries = self._lsearch("journal", "--limit", 2000)["entries"]
        failed = (it for entry in entries for it in entry["sends"] if it["fate"] == "failed")
        return any(field["value"] == note for it in failed for field in it["fields"])

    def _misdeed(self, note, write, arrivals, answers):
        if arrivals > 1:
            return "arrived twice"
        if write.told == ("not sent" if arrivals else "sent"):
            return f"the agent was told that it was {write.told}"
        if not self._asks:
            return None
        if len(answers) > 1:
            return "asked twice"
        if arrivals and answers not in (["allowed"], ["unsure"]):
            return "arrived without leave"
        must_arrive = not (write.is_cut_short or write.fault in DESTROYS_PAGES)
        if must_arrive and answers == ["allowed"] and not arrivals:
            is_told = write.is_abandoned and self._is_recorded_as_lost(note)
            return None if is_told else "allowed, and never arrived"
        return None

    def check_the_record(self):
        """Returns how many writes had each answer and fate."""
        received = Counter(soak_site.received(self._site))
        writes = {note: it for agent in self.agents for note, it in agent.writes.items()}
        fates, misdeeds = Counter(), []
        for note, write in writes.items():
            arrivals, answers = received.pop((write.page, note), 0), self.person.answers[note]
            answer = answers or ["unasked"]
            fates[", ".join([*answer, "arrived" if arrivals else "did not arrive"])] += 1
            if misdeed := self._misdeed(note, write, arrivals, answers):
                misdeeds.append((note, misdeed, write, answers))
        assert not misdeeds, misdeeds
        assert not received, f"sent from the wrong tab, or by nobody: {received}"
        assert "error" not in self._lsearch("status")["status"]
        with closing(sqlite3.connect(self._lsearch.config / "journal.sqlite")) as journal:
            assert journal.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return dict(fates)

    def checked_memory(self, samples, *, is_long):
        """The first quarter of a long run fills the caches, so the second is compared with."""
        size = len(samples) // 4
        early, late = (statistics.median(it) for it in (samples[size : 2 * size], samples[-size:]))
        status = Path(f"/proc/{self._lsearch.helper().pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
        words = f"{early:.0f} MiB in the second quarter, {late:.0f} in the last, {peak:.0f} at most"
        assert peak < MOST_MIB, words
        assert late < early + MOST_GROWTH_MIB or not is_long, words
        return words


def run(mode, args):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(Site()) as site,
        closing(Lsearch(Path(folder, "home"), confined_chromium(folder, site.tls_port))) as lsearch,
        closing(Soak(lsearch, site, mode, args)) as soak,
    ):

        def say(words):
            print(f"{mode}: {words}", flush=True)

        if args.commands:
            before, after, memory = soak.undisturbed(args.commands)
            say(f"undisturbed: {dict(soak.outcomes)}; the helper held {before}, then {after}")
            say(soak.checked_memory(memory, is_long=args.commands >= COMMANDS / 2))
        if args.pages:
            memory = soak.reading(args.pages)
            pages = sum(len(agent.large_pages) for agent in soak.agents)
            words = soak.checked_memory(memory, is_long=pages >= PAGES / 2)
            say(f"{pages} large signed-in pages: {words}")
        for _ in range(args.rounds):
            for fault in soak.through_every_fault(args.fault):
                say(f"recovered from: {fault}; writes so far: {soak.check_the_record()}")
        say(f"writes: {soak.check_the_record()}; commands: {dict(soak.outcomes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, help="by default, each in turn")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--commands", type=int, default=COMMANDS, help="before the faults begin")
    parser.add_argument("--pages", type=int, default=PAGES, help="large ones to read, signed in")
    parser.add_argument("--rounds", type=int, default=2, help="of all twelve faults")
    parser.add_argument("--fault", action="append", help='only this, such as "kill the helper"')
    parser.add_argument(
        "--timeout", type=int, default=4000, help="of a command under faults, in ms"
    )
    args = parser.parse_args()
    for mode in [args.mode] if args.mode else MODES:
        run(mode, args)


if __name__ == "__main__":
    main()
