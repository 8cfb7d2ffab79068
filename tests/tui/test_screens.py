"""The key screens, as text. After a change that is meant: UPDATE_SCREENS=1 pytest this file.

A recording stands in for the helper here, so that times, ids and tabs never vary.
"""

import asyncio
import os
import re
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from lsearch_tui.storage.entries import no_details
from tests.tui.person import sitting_at

SCREENS = Path(__file__).with_name("screens")
URL = "https://shop.example/tea"
STATUS = {"state": "connected", "mode": "existing", "browser": "Chrome/156.0.1", "paused": False}
STATUS |= {"profile": "everyday"}
POLICY = {"mode": "ask", "tabs": "own", "block": ["bank.example"], "allow": [], "locked": False}
POLICY |= {"modeChosen": True, "actionsPerDay": None, "tokensPerDay": None}
SESSION = {"name": "research", "number": 0, "isolated": False, "targetId": "B", "tabs": 1}
SESSION |= {
    "task": {"words": "Buy green tea", "sites": ["shop.example"]},
    "paused": False,
    "unread": 0,
}
OTHERS = [
    SESSION | {"name": f"agent-{n}", "number": n, "task": None, "targetId": None}
    for n in range(1, 8)
]
LINK = {"role": "link", "name": "Shop", "value": None}
TEXT = [
    [LINK, "Bas", "ket"],
    ["# Sencha"],
    [{"role": "textbox", "name": "Name", "value": "Ada"}],
    ["Two left."],
]
FIELD = {"label": "Name", "name": "who", "value": "Ada", "typed": True}
SEND = {"method": "POST", "url": "https://shop.example/order", "site": "shop.example", "times": 1}
SEND |= {"fate": "sent", "status": 200, "note": None, "fields": [FIELD], "approval": None}
TABS = [
    {"targetId": "A", "title": "Inbox", "url": "https://mail.example/", "session": None},
    {"targetId": "B", "title": "煎茶 Sencha 🍵", "url": URL, "session": "research"},
]
ANSWERS = {
    "journal": {"entries": []},
    "doctor": {"browsers": {"chromium": {"installed": [{"brand": "chrome"}]}}},
    "profile list": {"profiles": []},
    "cookies list": {
        "cookies": {
            "cookies": [{"name": "sid", "domain": "shop.example", "path": "/", "secure": True}]
        }
    },
}
RESULTS = [
    {
        "title": "煎茶 Sencha 🍵",
        "url": URL,
        "snippet": "Green tea.",
        "ranks": {"bing": 1, "brave": 2},
    },
    {"title": "How to brew", "url": "https://brew.example/", "ranks": {"brave": 1}},
]
META = {"elapsedMs": 812, "enginesTried": ["google", "bing", "brave"]}
META |= {"passedOver": [{"engine": "google", "reason": "blocked", "kind": "captcha"}]}
FOUND = {"blocked": False, "results": [{**one, "rank": n} for n, one in enumerate(RESULTS, 1)]}
MARKDOWN = (
    "# Sencha\n\nA **green** tea. See [brewing](https://brew.example/).\n\n- Grassy\n  - Sweet\n\n"
    "| Leaf | Minutes |\n|---|---|\n| 煎茶 | 2 |\n\n```python\nsteep(2)\n```\n\n> Never boil it."
)
PAGE = {"url": URL, "finalUrl": URL, "status": 200, "title": "Sencha", "markdown": MARKDOWN}
PAGE |= {"tokens": 48, "truncated": False, "card": {"type": "Product", "site": "Tea shop"}}
LOOK = """Sencha

# Sencha
A green tea. See [@e1 link "brewing"].
@e2 textbox "Name" value="Ada" required invalid error="Give a surname too."
100 g | [@e3 checkbox "Gift" checked] | [@e4 combobox "Tin" value="Red" options=["Red", "]"]]
@e5 button ~"basket"
Alert: Two left."""
SHOWN = {
    "search": {"query": "sencha", "engine": "bing,brave", "search": FOUND, "meta": META},
    "read": {"page": PAGE},
    "look": {"look": {"url": URL, "title": "Sencha", "text": LOOK}},
}
APPROVAL = {"id": 7, "session": "research", "source": "cli", "url": URL, "site": "shop.example"}
APPROVAL |= {"summary": 'fill textbox "Name" on shop.example', "element": 'textbox "Name"'}
APPROVAL |= {"value": "Ada", "canStand": True, "covers": "each fill on shop.example"}
APPROVAL |= {"task": None, "reason": None, "request": None, "fields": [], "prices": []}
APPROVAL |= {"why": "The form needs a name", "targetId": "B"}


def state(status=None, **more):
    usual = {
        "policy": POLICY,
        "sessions": [SESSION],
        "approvals": [],
        "standing": [],
        "handoffs": [],
    }
    return {"type": "state", "state": {"status": STATUS | (status or {}), **usual, **more}}


def working(action, **more):
    entry = {
        "id": [*SHOWN, "click"].index(action),
        "time": "2026-01-01T09:30:00",
        "session": "research",
        "source": "cli",
    }
    entry |= {
        "action": action,
        "summary": f"{action} sencha",
        "url": URL,
        "outcome": "ok",
        "ms": 812,
        "command": f"lsearch {action} sencha",
        "message": None,
    }
    entry |= no_details() | {"sendsSeen": True, **more}
    tabs = {"type": "tabs", "tabs": [{**tab, "granted": False} for tab in TABS]}
    return [state(), tabs, {"type": "entry", "entry": entry, "result": SHOWN.get(action)}]


def away(name, **more):
    return [state({"state": name, "browser": None, **more}, sessions=[])]


SCENES = {
    "welcome": (lambda: away("unconfigured", mode=None), ""),
    "consent": (lambda: away("awaiting_approval", approvalEndsAt=time.time() + 300), ""),
    "search": (lambda: working("search"), "4"),
    "page": (lambda: working("read"), "5"),
    "elements": (lambda: working("look"), "6"),
    "cookies": (list, "7"),
    "zoomed": (lambda: working("read"), "5z"),  # The text comes while its pane is hidden.
    "agent": (lambda: working("click", why="It is in stock", sends=[SEND]), "z9"),
    "action": (list, "k"),
    "policy": (list, "0"),
    "eight-agents": (lambda: [state(sessions=[SESSION, *OTHERS])], "3G"),
    "disconnected": (lambda: away("disconnected"), "1"),
    "approval": (lambda: [state(approvals=[APPROVAL | {"expiresAt": time.time() + 300}])], ""),
}


class Recording:
    def __init__(self, folder):
        self.folder, self.hear = folder, None

    def supervise(self, hear, ended):
        self.hear = hear
        return SimpleNamespace(close=lambda: None)

    def text(self, tab, known):
        return {"stamp": 1, "url": URL, "lines": TEXT, "above": 0, "isCut": False}

    def call(self, action, *_, **__):
        return ANSWERS[action]


async def compare(person, name):
    golden = SCREENS / f"{name}-{person.bench.size.width}x{person.bench.size.height}.txt"

    def seen():
        return re.sub(r"(?<= )\d:\d\d(?= )", "m:ss", person.screen()) + "\n"

    if os.environ.get("UPDATE_SCREENS"):
        await person.pilot.pause(1)
        golden.write_text(seen())
    try:
        await person.until(lambda: seen() == golden.read_text(), 30)
    finally:
        assert seen() == golden.read_text(), golden.name


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
async def test_the_key_screens(size, tmp_path):
    helper = Recording(str(tmp_path))
    async with sitting_at(helper, size) as person:
        await person.until(lambda: helper.hear)
        for name, (events, keys) in SCENES.items():
            for event in events():
                helper.hear(event)
            await asyncio.sleep(0)  # They are heard in the loop's next turn.
            person.bench.call_later(person.bench.redraw)
            await person.pilot.pause(0)
            await person.press(*keys)
            await compare(person, name)
            assert re.search("p pause  D disconnect", person.screen().split("\n")[-1])
