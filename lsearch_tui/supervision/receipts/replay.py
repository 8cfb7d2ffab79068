"""A job as a batch that does it again."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from operator import itemgetter

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import DEFAULT
from lsearch_tui.catalogue.command_line import INCOMPLETE
from lsearch_tui.catalogue.declarations import actions
from lsearch_tui.storage.entries import Entry
from lsearch_tui.supervision import story
from lsearch_tui.supervision.receipts.jobs import LEFT, Job

_LOOKING_AHEAD = 100
IDLE = timedelta(hours=1)
_AIM = itemgetter("action", "element", "row")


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


def _is_edit(entry: Entry) -> bool:
    return getattr(actions().get(entry["action"]), "gesture", None) == "edit"


def _has_left_its_mark(entry: Entry, later: list[Entry]) -> bool:
    """Of a step that failed: whether those after it may rest on what it did all the same."""
    if any(it["fate"] in LEFT for it in entry["sends"]):
        return True
    if not _is_edit(entry):
        return entry["inputSent"] and entry["outcome"] not in story.REFUSALS
    edits = takewhile(_is_edit, (it for it in later if it["step"]))
    is_mended = any(it["outcome"] == "ok" and _AIM(it) == _AIM(entry) for it in edits)
    return (entry["inputSent"] or bool(entry["sends"])) and not is_mended


def _lines(entry: Entry, step: str, later: list[Entry]) -> Iterator[str]:
    fates, mark = {it["fate"] for it in entry["sends"]}, f"{entry['action']} {INCOMPLETE}"
    if (
        entry["outcome"] == "ok"
        and "refused" in fates
        and "sent" not in fates
        and not _is_edit(entry)
    ):
        yield _comment(f"Left out (what it sent later was refused): {step}")
    elif entry["outcome"] == "ok":
        if entry["why"]:
            yield _comment(f"The agent said: {entry['why']}")
        if step.startswith(mark):
            yield _comment(f"Put in what the journal does not have, and take {INCOMPLETE} out:")
        yield step
    elif _has_left_its_mark(entry, later):
        words = story.outcome_words(entry)
        yield _comment(f"This failed ({words}), yet reached the page. Mend it or delete it:")
        yield step if step.startswith(mark) else step.replace(entry["action"], mark, 1)
    else:
        yield _comment(f"Left out ({story.outcome_words(entry)}): {step}")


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
    for after, entry in enumerate(entries, 1):
        if entry["task"] not in (None, task):
            lines.append(_comment(f"Task: {(task := entry['task'])}"))
        if entry["source"] == "workbench":
            lines.append(_comment(f"The person: {entry['summary']}"))
        elif step := entry["step"]:
            lines += _lines(entry, step, entries[after : after + _LOOKING_AHEAD])
    return "\n".join(lines) + "\n"
