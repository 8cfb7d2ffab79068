"""A receipt in words, before it is set as markdown or HTML. Every string here is plain text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from lsearch_tui.base.text import counted, one_line
from lsearch_tui.catalogue.caller import DEFAULT
from lsearch_tui.storage.entries import Entry
from lsearch_tui.supervision import story
from lsearch_tui.supervision.receipts.jobs import Event, Job, SiteRead

MOST_PAGES = 10  # of one site
NOTHING = "No agent has done anything in this time."
FOOTNOTE = (
    "An agent's reasons are its own words, and nothing has checked them. Secrets are left out,"
    " and so are a page's heartbeats, its analytics and what it posts as it loads."
    " A send is listed under the last input before it. A WebSocket's messages are listed only"
    " while an action runs, and a link that acts only where you were asked about it."
)
_UNSEEN = "For part of this job not all sends could be seen, so others may have gone out."

Tone = Literal["plain", "sent", "refused", "doubtful"]


@dataclass(frozen=True)
class Item:
    time: str
    headline: str
    verdict: str = ""
    tone: Tone = "plain"
    facts: list[tuple[str, str]] = field(default_factory=list)
    fields: list[tuple[str, str]] = field(default_factory=list)  # under the page's labels


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]
    remark: str = ""


@dataclass(frozen=True)
class Chapter:
    title: str
    byline: str
    totals: str
    sections: list[Section]


def _local(time: str) -> datetime:
    return datetime.fromisoformat(time).astimezone()


def _clock(time: str, job: Job) -> str:
    is_one_day = _local(job["began"]).date() == _local(job["ended"]).date()
    return _local(time).strftime("%H:%M:%S" if is_one_day else "%Y-%m-%d %H:%M")


def _stated(*facts: tuple[str, str | None]) -> list[tuple[str, str]]:
    return [(label, one_line(text)) for label, text in facts if text]


def _quoted(words: str | None) -> str | None:
    return words and f"“{words}”"


def _event_item(event: Event, job: Job, tone: Tone) -> Item:
    send, approval, time = event["send"], event["approval"], _clock(event["time"], job)
    causes = (approval and approval["element"]) or ""
    facts = _stated(
        ("Action", event["summary"] if send else None),
        ("In", _quoted(event["row"])),
        # A late request may come from any of several inputs, and its card named them all.
        ("Set off by", causes if ", or " in causes else None),
        ("Agent says", _quoted(event["why"])),
        ("Asked because", approval and approval["concern"]),
        ("Decision", story.decision_words(approval) if approval else None),
        ("Note", send["note"] if send else None if approval else event["message"]),
    )
    if not send:
        verdict = story.REFUSALS.get(event["outcome"], "")
        return Item(time, event["summary"], verdict, tone, facts)
    if tone == "sent":
        facts += [] if approval else [("Decision", "nobody was asked")]
        tone = "doubtful" if send["fate"] == "failed" or (send["status"] or 0) >= 400 else tone
    fields = [(it["label"], it["value"]) for it in send["fields"] if it["value"]]
    return Item(time, story.send_words(send), story.fate_words(send), tone, facts, fields)


def _site_item(read: SiteRead) -> Item:
    paths = ["/" + it.partition("://")[2].partition("/")[2] for it in read["pages"]]
    more = [f"and {len(paths) - MOST_PAGES:,} more"] * (len(paths) > MOST_PAGES)
    shown = "  ".join([one_line(it, 120) for it in paths[:MOST_PAGES]] + more)
    return Item("", read["site"], counted(len(paths), "page"), facts=[("Pages", shown)])


def _step_item(entry: Entry, job: Job) -> Item:
    outcome, by_person = entry["outcome"], entry["source"] == "workbench"
    tone: Tone = (
        "plain" if outcome == "ok" else "refused" if outcome in story.REFUSALS else "doubtful"
    )
    has_sent = any(it["fate"] == "sent" for it in entry["sends"])
    verdict = "sent" * has_sent if outcome == "ok" else story.outcome_words(entry)
    place = f", in “{entry['row']}”" if entry["row"] else ""
    facts = _stated(
        ("Agent says", _quoted(entry["why"])),
        *(("Decision", story.decision_words(it)) for it in entry["approvals"]),
    )
    headline = f"{'The person: ' * by_person}{entry['summary']}{place}"
    return Item(
        _clock(entry["time"], job), headline, verdict, "sent" if verdict == "sent" else tone, facts
    )


def _sections(job: Job) -> Iterator[Section]:
    sent = [_event_item(it, job, "sent") for it in job["sent"]]
    remark = _UNSEEN if not job["sendsSeen"] else "" if sent else "Nothing was sent."
    yield Section("Sent", sent, remark)
    if job["waiting"]:
        yield Section("Waiting", [_event_item(it, job, "doubtful") for it in job["waiting"]])
    refused = [_event_item(it, job, "refused") for it in job["refused"]]
    yield Section("Refused or stopped", refused, "" if refused else "Nothing was refused.")
    if job["sitesRead"]:
        yield Section("Sites read", list(map(_site_item, job["sitesRead"])))
    steps = [it for it in job["entries"] if it["action"] != "visit" or it["outcome"] != "ok"]
    yield Section("Step by step", [_step_item(it, job) for it in steps])


def chapter(job: Job) -> Chapter:
    began, ended = _local(job["began"]), _local(job["ended"])
    until = f"{ended:%H:%M}" if began.date() == ended.date() else f"{ended:%Y-%m-%d %H:%M}"
    who = "The agent" if job["session"] == DEFAULT else f"The agent “{job['session']}”"
    sends = sum(it["send"]["times"] for it in job["sent"] if it["send"])
    totals = [
        counted(sends, "send") + " seen" * (not job["sendsSeen"]),
        counted(len(job["refused"]), "refusal"),
        f"{counted(len(job['sitesRead']), 'site')} read",
    ]
    return Chapter(
        job["task"] or "Without a task",
        f"{who}, {began:%Y-%m-%d %H:%M} to {until} {ended:%Z}",
        " · ".join(totals),
        list(_sections(job)),
    )
