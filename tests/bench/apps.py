"""Do one job in each of four real apps, unattended and in `ask-to-send`."""

import argparse
import json
import re
import sys
from typing import NamedTuple

from tests.bench import app_jobs, app_servers
from tests.bench.read_support import PATIENT, browser, connected
from tests.support.supervisor import Answering

MOST_OTHER_CARDS = 3


class Job(NamedTuple):
    app: type
    most_commands: int
    commitments: list[str]  # each must have a card, whose request this matches
    autosaves: str = "^$"  # what the person allows for 30 minutes, as they do input to a socket


JOBS = {
    "gitea": Job(
        app_servers.Gitea, 22, ["/sign_up", "/repo/create", "/_new/", "/_edit/", "/compare/"]
    ),
    "jupyter": Job(
        app_servers.Jupyter,
        11,
        [r"POST /api/contents/?$", "PUT /api/contents/", "PATCH /api/contents/", "/checkpoints"],
        "/workspaces/|/sessions",
    ),
    "wagtail": Job(app_servers.Wagtail, 18, ["/login/", r"/(add|edit)/"], "/(add|edit|ping)/"),
    "streamlit": Job(app_servers.Streamlit, 10, []),
}


class Agent:
    def __init__(self, lsearch, verbose):
        self._lsearch, self._verbose = lsearch, verbose
        self.commands = self.characters = 0

    def __call__(self, *words):
        reply = self._lsearch(*words, *PATIENT)
        printed = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        self.commands += 1
        self.characters += len(printed)
        if self._verbose:
            print(">", *words, "\n" + printed.replace("\\n", "\n"), flush=True)
        return reply.get("result", reply)


class Person(Answering):
    def __init__(self, lsearch, job):
        super().__init__(lsearch, "allow")
        self._job = job

    def give(self, card, answer):
        is_routine = not card["request"] or re.search(self._job.autosaves, card["request"])
        super().give(card, "remember" if is_routine else answer)


def card_faults(job, cards):
    asked = [card["request"] or "" for card in cards]
    unasked = [it for it in job.commitments if not any(re.search(it, one) for one in asked)]
    faults = [f"no card for {it}" for it in unasked]
    if len(cards) > len(job.commitments) + MOST_OTHER_CARDS:
        faults.append(f"too many cards: {[it['request'] or it['summary'] for it in cards]}")
    return faults


def play(name, mode, verbose):
    """Print the outcome, and return whether all was well."""
    job = JOBS[name]
    with (
        app_servers.running(job.app) as (url, data),
        browser() as chrome,
        connected(chrome) as ours,
    ):
        ours.configure(f'[policy]\nmode = "{mode}"\n')
        agent = Agent(ours, verbose)
        with Person(ours, job) as person:
            try:
                answer = getattr(app_jobs, name)(agent, url)
            except AssertionError as error:
                print(f"{name}, {mode}: FAILED at command {agent.commands + 1}: {error}")
                return False
        facts = job.app.check(data, answer).items()
    faults = [f"{what} is {found!r}" for what, (found, wanted) in facts if found != wanted]
    faults += ["too many commands"] * (agent.commands > job.most_commands)
    faults += card_faults(job, person.cards) if mode != "allow" else []
    if verbose:
        print("Cards:", [it["request"] or it["summary"] for it in person.cards])
    counts = (
        f"{agent.commands} commands, {agent.characters:,} characters, {len(person.cards)} cards"
    )
    print(f"{name}, {mode}: {counts}:", "; ".join(faults) or "done", flush=True)
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", metavar="APP", help=", ".join(JOBS))
    parser.add_argument("--mode", choices=["allow", "ask-to-send"])
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.apps) - set(JOBS):
        parser.error(f"there is no job in {min(unknown)}")
    modes = [args.mode] if args.mode else ["allow", "ask-to-send"]
    outcomes = [play(name, mode, args.verbose) for name in args.apps or JOBS for mode in modes]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
