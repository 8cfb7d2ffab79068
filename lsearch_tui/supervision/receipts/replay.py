"""A job as a batch that does it again."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import DEFAULT
from lsearch_tui.catalogue.command_line import INCOMPLETE
from lsearch_tui.catalogue.declarations import actions
from lsearch_tui.storage.entries import Entry
from lsearch_tui.supervision import story
from lsearch_tui.supervision.receipts.jobs import Job

IDLE = timedelta(hours=1)


def _one_sessions(jobs: list[Job]) -> list[Entry]:
    """Several agents' steps would meet in one tab."""
    names = list(dict.fromkeys(it["session"] for it in jobs))
    if len(names) > 1 and DEFAULT not in names:
        message = f"A batch is one session's, and there are several: {', '.join(names[-10:])}."
        raise LsearchError("invalid_argument", message, "Choose one with `session`.")
    chosen = (it for it in jobs if len(names) == 1 or it["session"] == DEFAULT)
    return [entry for job in chosen for entry in job["entries"]]


def _latest_stretch(entries: list[Entry]) -> list[Entry]:
    """Last week's order must not be placed again along with today's."""
    times = [datetime.fromisoformat(it["time"]) for it in entries]
    starts = [n for n in range(1, len(times)) if times[n] - times[n - 1] > IDLE]
    return entries[max(starts, default=0) :]


def _comment(text: str) -> str:
    return f"# {one_line(text)}"


def _was_only_refused(entry: Entry) -> bool:
    """An edit is still needed, though its autosave was refused."""
    fates = {it["fate"] for it in entry["sends"]}
    is_edit = getattr(actions().get(entry["action"]), "gesture", None) == "edit"
    return "refused" in fates and "sent" not in fates and not is_edit


def _lines(entry: Entry) -> Iterator[str]:
    step = entry["step"]
    if entry["source"] == "workbench":
        yield _comment(f"The person: {entry['summary']}")
    elif step and entry["outcome"] != "ok":
        yield _comment(f"Left out ({story.outcome_words(entry)}): {step}")
    elif step and _was_only_refused(entry):
        yield _comment(f"Left out (what it sent later was refused): {step}")
    elif step:
        if entry["why"]:
            yield _comment(f"The agent said: {entry['why']}")
        if f" {INCOMPLETE} " in step:
            yield _comment(f"Put in what the journal does not have, and take {INCOMPLETE} out:")
        yield step


def render(jobs: list[Job], *, is_whole: bool) -> str:
    """Unless `is_whole`, only what came after the last idle hour."""
    every = _one_sessions(jobs)
    entries = every if is_whole else _latest_stretch(every)
    if not any(it["step"] and it["outcome"] == "ok" for it in entries):
        hint = "Widen `since`, or name another `session`. Entries of format 1 have no steps."
        raise LsearchError("invalid_argument", "The journal has no step to do again.", hint)
    lines = [
        _comment(f"What the session {entries[0]['session']} did from {entries[0]['time']} on.")
    ]
    if len(entries) < len(every):
        lines.append(_comment("What it did before an idle hour is left out; --since reaches back."))
    task = None
    for entry in entries:
        if entry["task"] not in (None, task):
            lines.append(_comment(f"Task: {(task := entry['task'])}"))
        lines += _lines(entry)
    return "\n".join(lines) + "\n"
