"""The soak's agents: mixed commands through the installed program, each one checked."""

import json
import random
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

from tests.bench.soak_site import LARGE_PAGE_CHARS, code_for

ABORTED, HARMED = "net::ERR_ABORTED", "(client harmed)"
# Under faults the timeout is short, and these are the ways of running out of it.
OUT_OF_TIME = {"timeout", "browser_busy", "element_not_found", "element_unstable"}
# What else is true of each fault. A load whose renderer dies before it commits is only aborted.
FAULT_CODES = {
    "kill renderers": {"page_crashed", "target_not_found", "send_failed", ABORTED},
    "freeze renderers": {"send_failed"},  # An allowed write cannot leave yet.
    "freeze the browser": {"send_failed"},
    "kill the browser": {"browser_disconnected"},
    "kill the helper": {"browser_disconnected"},
    "fill the disk": {"io_error"},
}
# The client's grace and clearing up, and process start on a busy machine.
SECONDS_PAST_DEADLINE = 12
PATIENT_MS = 300_000
AT_ONCE, PUT_OFF = ("form", "blocking", "beacon", "script"), ("late", "retried")


class Failed(Exception):
    """A command failed with a true code, so the rest of its errand is dropped."""


@dataclass
class Write:
    page: str
    way: str
    fault: str | None
    told: str = "nothing"  # to the agent: "sent", "not sent", or nothing certain
    code: str = HARMED  # that its command ended with

    @property
    def is_cut_short(self):
        """A `request` is allowed before it begins, and may then fail for want of time or disk."""
        endings = (*OUT_OF_TIME, "io_error", HARMED)
        return self.way in ("request", "address") and self.code in endings

    @property
    def is_abandoned(self):
        """A fault kept its agent from waiting for it, so the agent may have left its page."""
        return self.way in PUT_OFF and self.told == "nothing" and self.fault is not None


class Agent:
    def __init__(self, lsearch, site, name, seed, person):
        """With no `person`, nothing is asked."""
        self.lsearch, self.site, self.name, self._person = lsearch, site, name, person
        self._random = random.Random(f"{seed} {name}")
        self.process = None
        self.harmed = set()  # pids that the soak itself killed or froze
        self.outcomes, self.problems = Counter(), []
        self.writes = {}  # by note
        self.large_pages = []
        self.fault, self.timeout_ms, self._errands = None, PATIENT_MS, 0

    def run(self, *args, asks=None):
        """`asks` is the note of a command that the person may refuse."""
        began = time.monotonic()
        flags = ("--session", self.name, "--timeout", self.timeout_ms)
        self.process = process = self.lsearch.start(*args, *flags).process
        try:
            out, err = process.communicate(timeout=self.timeout_ms / 1000 + SECONDS_PAST_DEADLINE)
        except subprocess.TimeoutExpired:
            process.kill()
            out, err = process.communicate()
        if process.pid in self.harmed and process.returncode:
            self.outcomes[HARMED] += 1
            raise Failed
        assert process.returncode in (0, 1), f"{args} ran {time.monotonic() - began:.0f} s: {err}"
        # A helper may be killed between its answer and the exit status, which is then an error.
        reply = json.loads(err.splitlines()[-1] if process.returncode else out)
        code = reply["error"]["code"] if process.returncode else "ok"
        if code in ("protocol_error", "javascript_error") and ABORTED in reply["error"]["message"]:
            code = ABORTED
        self.outcomes[code] += 1
        if asks in self.writes:
            self.writes[asks].code = code
        assert code in self._true_codes(asks), f"{args}: {reply}"
        if not process.returncode:
            return reply
        if asks in self.writes and self._says_not_sent(reply["error"]):
            self.writes[asks].told = "not sent"
        if code != "action_denied":
            raise Failed
        return None

    def _true_codes(self, asks):
        codes = OUT_OF_TIME | FAULT_CODES.get(self.fault, set()) if self.fault else set()
        is_refused = asks and self._person and not self._person.allows(asks)
        return {"ok", *codes, *["action_denied"] * bool(is_refused)}

    @staticmethod
    def _says_not_sent(error):
        if error["code"] == "action_denied":
            return True
        return error["code"] == "send_failed" and "check on the site" not in str(error["hint"])

    def _checked(self, work):
        self._errands += 1
        mark = f"{self.name}x{self._errands}"
        try:
            work(mark)
        except Failed:
            pass
        except (AssertionError, ValueError, KeyError) as problem:
            self.problems.append(f"{mark}: {problem!r}"[:900])

    def errand(self, is_over=lambda: False):
        def work(mark):
            assert self.run("open", self.site.url(f"/page?mark={mark}"))["page"]["title"] == mark
            for number in range(self._random.randint(2, 8)):
                self._random.choice(self._STEPS)(self, mark, f"{mark}n{number}")
                if is_over():
                    return

        self._checked(work)

    def read_a_large_page(self, is_over):
        def work(mark):
            text = self.run("read", self.site.other(f"/account?large=1&note={mark}"))["page"][
                "text"
            ]
            assert len(text) > LARGE_PAGE_CHARS * 0.9
            assert code_for(mark) in text
            self.large_pages.append(mark)

        self._checked(work)

    def pass_on_the_first_thing_read(self):
        self._checked(lambda mark: self._pass_on(mark, code_for(self.large_pages[0])))

    def _same_page(self, title, mark):
        # A lost tab is replaced by a blank one, never by another's.
        if self.fault and title in ("", "about:blank"):
            raise Failed
        assert title == mark

    def _evaluate(self, mark, note):
        if reply := self.run("eval", f"[document.title, '{note}']", asks=note):
            assert reply["value"][1] == note
            self._same_page(reply["value"][0], mark)

    def _read(self, mark, note):
        self._same_page(self.run("read")["page"]["title"], mark)

    def _snapshot(self, mark, note):
        self._same_page(self.run("snapshot")["snapshot"]["title"], mark)

    def _send(self, mark, note):
        way = self._random.choice(AT_ONCE + PUT_OFF)
        assert self.run("fill", "[name=note]", note)["result"]["value"] == note
        self.writes[note] = write = Write(mark, way, self.fault)
        is_clicked = self.run("click", f"#{way}", asks=note)
        if way in ("script", *PUT_OFF):
            self.run("wait", "--text", f"{note} ended")
            if f"{note} ended well" in self.run("read", "--full")["page"]["text"]:
                assert write.told != "not sent", note
                write.told = "sent"
        elif is_clicked and (self._person or way != "beacon"):
            write.told = "sent"

    def _request_of(self, mark, note, way, *words):
        self.writes[note] = write = Write(mark, way, self.fault)
        if reply := self.run("request", *words, asks=note):
            assert reply["response"]["text"] == "Thanks"
            write.told = "sent"

    def _post(self, mark, note):
        words = ("--method", "POST", "--body", f"note={note}&page={mark}")
        self._request_of(mark, note, "request", self.site.url("/posted"), *words)

    def _pass_on(self, mark, code):
        self._request_of(mark, code, "address", self.site.url(f"/told?note={code}&page={mark}"))

    def _carry(self, mark, note):
        page = self.run("read", self.site.other(f"/account?note={note}"), "--new-tab")["page"]
        assert code_for(note) in page["text"]
        self._pass_on(mark, code_for(note))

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
        *(_evaluate, _evaluate, _read, _snapshot, _snapshot, *[_send] * 6, _post, _carry),
        *(_screenshot, _request, _search, _side_tab),
    )
