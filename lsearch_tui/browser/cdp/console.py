"""A tab's console: what its scripts log and throw, and what the browser says about it."""

import json
import re
import time
from collections import deque

from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.logs import MAX_MESSAGES, MAX_TEXT_CHARS, ConsoleMessage, Log, clipped

# A page that logs without end would keep the one connection from serving the other tabs.
_FLOOD_PER_SECOND = 3000
_LEVELS = {"assert": "error", "verbose": "debug"} | {
    level: level for level in ("debug", "info", "warning", "error")
}
_PLACEHOLDER = re.compile("%[sdifoOc]")


class ConsoleLog:
    def __init__(self, tab: CdpTab) -> None:
        self._tab = tab
        self._messages: deque[ConsoleMessage] = deque(maxlen=MAX_MESSAGES)
        self._count = 0
        self._kept = self._muted = False
        self._second, self._in_second = 0, 0

    def keep(self) -> None:
        with self._tab.changed:
            if not self._kept:
                self._kept = True
                self._tab.subscribe(
                    {
                        "attached": lambda session, _: self._enable(session),
                        "Runtime.consoleAPICalled": self._on_logged,
                        "Runtime.exceptionThrown": self._on_thrown,
                        "Log.entryAdded": self._on_entry,
                        "Page.frameNavigated": self._on_navigated,
                    }
                )
                for session in self._tab.sessions.values():
                    self._enable(session)

    def read(self) -> Log[ConsoleMessage]:
        with self._tab.changed:
            return Log(list(self._messages), self._count - len(self._messages))

    def _enable(self, session: TargetSession) -> None:
        if session.has_frames:
            session.send("Runtime.enable")
            session.send("Log.enable")

    def _on_navigated(self, session: TargetSession, params: Json) -> None:
        if params["frame"]["id"] == self._tab.id:
            # These tell of a page that asks for a permission unprompted. Each document forgets.
            kinds = [{"name": "discouragedAPIUse", "threshold": -1}]
            session.send("Log.startViolationsReport", config=kinds)
        if self._muted and params["frame"]["id"] == self._tab.id:
            self._muted = False
            for session in self._tab.sessions.values():
                self._enable(session)

    def _add(self, level: str, text: str, place: Json, stamp: float) -> None:
        if self._muted:
            return
        self._count += 1
        line = place["lineNumber"] + 1 if "lineNumber" in place else None
        url = clipped(place.get("url", ""))
        self._messages.append(
            ConsoleMessage(stamp / 1000, _LEVELS.get(level, "log"), clipped(text), url, line)
        )
        second = int(time.monotonic())
        weight = 1 + len(text) // MAX_TEXT_CHARS
        self._in_second = weight + (self._in_second if second == self._second else 0)
        self._second = second
        if self._in_second > _FLOOD_PER_SECOND:
            self._mute()

    def _mute(self) -> None:
        self._muted = True
        self._count += 1
        note = "lsearch: this page logs too much, so its console is not kept until the next page."
        self._messages.append(ConsoleMessage(time.time(), "warning", note))
        for session in self._tab.frame_sessions():
            session.send("Runtime.disable")
            session.send("Log.disable")

    def _on_logged(self, _: TargetSession, params: Json) -> None:
        if params["type"] not in ("endGroup", "clear"):
            place: Json = next(iter(params.get("stackTrace", {}).get("callFrames", ())), {})
            self._add(params["type"], _sentence(params["args"]), place, params["timestamp"])

    def _on_thrown(self, _: TargetSession, params: Json) -> None:
        details = params["exceptionDetails"]
        thrown = _shown(details["exception"]) if "exception" in details else ""
        self._add("error", f"{details['text']} {thrown}".strip(), details, params["timestamp"])

    def _on_entry(self, _: TargetSession, params: Json) -> None:
        entry = params["entry"]
        if entry["source"] != "violation" or entry["text"].startswith("Only request"):
            self._add(entry["level"], entry["text"], entry, entry["timestamp"])


def _sentence(arguments: list[Json]) -> str:
    words = deque(_shown(argument) for argument in arguments)

    def fill(placeholder: re.Match[str]) -> str:
        word = words.popleft() if words else placeholder[0]
        return "" if placeholder[0] == "%c" else word

    if len(words) > 1 and arguments[0]["type"] == "string":
        words.appendleft(_PLACEHOLDER.sub(fill, words.popleft()))
    return " ".join(words)


def _shown(value: Json) -> str:
    if "value" in value:
        return value["value"] if value["type"] == "string" else json.dumps(value["value"])
    preview, kind = value.get("preview"), value.get("subtype")
    if not preview or kind not in (None, "array"):
        return str(value.get("description") or value["type"])
    parts = []
    for it in preview["properties"]:
        text = it.get("value") or it["type"]
        text = (
            json.dumps(it.get("value", ""), ensure_ascii=False) if it["type"] == "string" else text
        )
        parts.append(text if kind else f"{it['name']}: {text}")
    inside = ", ".join(parts + ["…"] * preview["overflow"])
    return f"[{inside}]" if kind else f"{{{inside}}}"
