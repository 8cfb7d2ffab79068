"""The soak's agents: mixed commands through the installed program, each one checked."""

import json
import random
import subprocess
import time
from collections import Counter

from tests.support.site import Reply

# The click is reported synchronously, so a click that succeeded has reached the server.
PAGE = """<title>{mark}</title><main><h1>{mark}</h1><p>A page for {mark}.</p><input aria-label=Note>
<button onclick="const r = new XMLHttpRequest(); r.open('POST', '/clicked', false);
r.send(document.title + ' ' + document.querySelector('input').value)">Send {mark}</button></main>"""
HIT = '<ol id=b_results><li class=b_algo><h2><a href="https://example.com/{0}">{0}</a></h2></ol>'
ABORTED = "net::ERR_ABORTED"
# Under faults the timeout is short, and these are the ways of running out of it.
OUT_OF_TIME = {"timeout", "browser_busy", "element_not_found", "element_unstable"}
# What else is true of each fault. A load whose renderer dies before it commits is only aborted.
FAULT_CODES = {
    "kill renderers": {"page_crashed", "target_not_found", ABORTED},
    "kill the browser": {"browser_disconnected"},
    "kill the helper": {"browser_disconnected"},
    "fill the disk": {"io_error"},
}
# The client's grace and clearing up, and process start on a busy machine.
SECONDS_PAST_DEADLINE = 12


class Failed(Exception):
    """A command failed with a true code, so the rest of its errand is dropped."""


def serve(site):
    site.serve("/page", lambda request: PAGE.format(mark=request.query["mark"]))
    site.serve("/clicked", Reply("", 204))
    site.serve("/echo", lambda request: Reply(request.query["mark"], type="text/plain"))
    site.serve("www.bing.com/search", lambda request: HIT.format(request.query["q"]))


class Agent:
    def __init__(self, lsearch, site, name, seed):
        self.lsearch, self.site, self.name = lsearch, site, name
        self._random = random.Random(f"{seed} {name}")
        self.process = None
        self.harmed = set()  # pids that the soak itself killed or froze
        self.outcomes, self.problems = Counter(), []
        self.clicks = {}  # what each click would send → whether it reported success
        self.allowed, self.timeout_ms, self._errands = set(), 60_000, 0

    def run(self, *args):
        began = time.monotonic()
        flags = ("--session", self.name, "--timeout", self.timeout_ms)
        self.process = process = self.lsearch.start(*args, *flags).process
        try:
            out, err = process.communicate(timeout=self.timeout_ms / 1000 + SECONDS_PAST_DEADLINE)
        except subprocess.TimeoutExpired:
            process.kill()
            out, err = process.communicate()
        if process.pid in self.harmed and process.returncode:
            self.outcomes["(client harmed)"] += 1
            raise Failed
        assert process.returncode in (0, 1), f"{args} ran {time.monotonic() - began:.0f} s: {err}"
        reply = json.loads(out or err)
        code = reply["error"]["code"] if process.returncode else "ok"
        if code in ("protocol_error", "javascript_error") and ABORTED in reply["error"]["message"]:
            code = ABORTED
        self.outcomes[code] += 1
        assert code in ("ok", *self.allowed), f"{args}: {reply}"
        if process.returncode:
            raise Failed
        return reply

    def errand(self):
        self._errands += 1
        mark = f"{self.name}x{self._errands}"
        try:
            assert self.run("open", self.site.url(f"/page?mark={mark}"))["page"]["title"] == mark
            for number in range(self._random.randint(2, 8)):
                self._random.choice(self._STEPS)(self, mark, f"{mark}n{number}")
        except Failed:
            pass
        except (AssertionError, ValueError, KeyError) as problem:
            self.problems.append(f"{mark}: {problem!r}"[:600])

    def _same_page(self, title, mark):
        # A lost tab is replaced by a blank one, never by another's.
        if self.allowed and title in ("", "about:blank"):
            raise Failed
        assert title == mark

    def _evaluate(self, mark, note):
        title, echoed = self.run("eval", f"[document.title, '{note}']")["value"]
        assert echoed == note
        self._same_page(title, mark)

    def _read(self, mark, note):
        self._same_page(self.run("read")["page"]["title"], mark)

    def _snapshot(self, mark, note):
        self._same_page(self.run("snapshot")["snapshot"]["title"], mark)

    def _send(self, mark, note):
        assert self.run("fill", "input", note)["result"]["value"] == note
        self.clicks[f"{mark} {note}"] = False
        self.run("click", "button")
        self.clicks[f"{mark} {note}"] = True

    def _screenshot(self, mark, note):
        size = self.run("screenshot", f"{self.name}.png")["bytes"]
        assert (self.lsearch.cwd / f"{self.name}.png").stat().st_size == size

    def _request(self, mark, note):
        assert self.run("request", self.site.url(f"/echo?mark={note}"))["response"]["text"] == note

    def _search(self, mark, note):
        found = self.run("search", note, "--engine", "bing", "--merge")["search"]["results"]
        assert [result["title"] for result in found] == [note]

    def _side_tab(self, mark, note):
        tab = self.run("tabs", "new", self.site.url(f"/page?mark={note}"))["tab"]
        self.run("tabs", "close", tab["targetId"])

    _STEPS = (
        *(_evaluate, _evaluate, _evaluate, _read, _snapshot, _snapshot, _send, _send, _send),
        *(_screenshot, _request, _search, _side_tab),
    )
