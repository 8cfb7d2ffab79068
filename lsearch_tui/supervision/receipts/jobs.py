"""Entries sorted into jobs, each with what it read, sent and was refused."""

from collections.abc import Iterable
from typing import TypedDict

from lsearch_tui.base import urls
from lsearch_tui.catalogue import declarations
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.storage.entries import Decision, Entry, Send
from lsearch_tui.supervision.story import REFUSALS

LEFT = ("sent", "failed")


class SiteRead(TypedDict):
    site: str
    pages: list[str]


class Event(TypedDict):
    """A send or a refusal, with the action that it belongs to."""

    entry: int  # that action's id
    time: str
    summary: str
    row: str | None
    why: str | None
    outcome: str
    message: str | None
    send: Send | None
    approval: Decision | None


class Job(TypedDict):
    """What one session did under one task, or between two."""

    session: str
    task: str | None
    began: str
    ended: str
    sitesRead: list[SiteRead]
    sent: list[Event]
    refused: list[Event]
    waiting: list[Event]
    sendsSeen: bool  # False if more may have been sent than could be seen
    entries: list[Entry]


class Receipt(TypedDict):
    since: str | None
    jobs: list[Job]


def _concerns_a_job(entry: Entry) -> bool:
    """Connecting and setting rules do not, unless an agent tried what is the person's to do."""
    action = declarations.actions().get(entry["action"])
    if entry["session"] == WORKBENCH or action is None or entry["outcome"] in REFUSALS:
        return entry["session"] != WORKBENCH
    if action.by_agents or any(it.spec.session for it in action.parameters):
        return True
    if isinstance(action.effect, Effect):
        return action.effect.uses_browser
    return bool(entry["url"] or entry["step"])


def _event(entry: Entry, send: Send | None, approval: Decision | None) -> Event:
    return {
        "entry": entry["id"],
        "time": send["time"] if send else entry["time"],
        "summary": entry["summary"],
        "row": entry["row"],
        "why": entry["why"],
        "outcome": entry["outcome"],
        "message": entry["message"],
        "send": send,
        "approval": approval,
    }


def _add_events(job: Job, entry: Entry) -> None:
    last = entry["approvals"][-1] if entry["approvals"] else None
    is_explained = False
    for send in entry["sends"]:
        if send["fate"] in LEFT:
            job["sent"].append(_event(entry, send, send["approval"] or last))
        else:
            event = _event(entry, send, send["approval"])
            job["waiting" if send["fate"] == "waiting" else "refused"].append(event)
            is_explained = True
    answer = last and last["answer"]
    if answer == "waiting":
        job["waiting"].append(_event(entry, None, last))
    elif answer in ("refused", "unanswered"):
        job["refused"].append(_event(entry, None, last))
    elif entry["outcome"] in REFUSALS and entry["outcome"] != "paused" and not is_explained:
        job["refused"].append(_event(entry, None, None))


def _sites_read(entries: list[Entry]) -> list[SiteRead]:
    pages: dict[str, dict[str, None]] = {}
    for entry in entries:
        is_request = not entry["element"] and any(
            it["url"] == entry["url"] for it in entry["sends"]
        )
        is_read = (entry["outcome"] == "ok" and not is_request) or entry["element"]
        for url in (entry["url"] if is_read and entry["command"] else None, entry["ledTo"]):
            if url and url.startswith("http"):
                pages.setdefault(urls.site_of(url), {})[url] = None
    return [{"site": site, "pages": list(addresses)} for site, addresses in pages.items()]


def _job(entries: list[Entry]) -> Job:
    job: Job = {
        "session": entries[0]["session"],
        "task": entries[0]["task"],
        "began": entries[0]["time"],
        "ended": entries[-1]["time"],
        "sitesRead": _sites_read(entries),
        "sent": [],
        "refused": [],
        "waiting": [],
        "sendsSeen": all(it["sendsSeen"] for it in entries),
        "entries": entries,
    }
    for entry in entries:
        _add_events(job, entry)
    return job


def jobs_of(entries: Iterable[Entry]) -> list[Job]:
    """In the order in which they began."""
    runs: list[list[Entry]] = []
    latest: dict[str, list[Entry]] = {}  # by session
    for entry in filter(_concerns_a_job, entries):
        run = latest.get(entry["session"])
        if run is None or run[-1]["task"] != entry["task"]:
            runs.append(run := [])
            latest[entry["session"]] = run
        run.append(entry)
    return list(map(_job, runs))
