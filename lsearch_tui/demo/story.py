"""The demo's script. Every outcome that it reports is what a real subcommand returned."""

from typing import Any, TypedDict

from lsearch_tui.core.overview import Overview
from lsearch_tui.demo.guide import TourGuide
from lsearch_tui.demo.stage import CommandOutput, DemoSetup

AN_HOUR_MS = "3600000"


class TourStep(TypedDict):
    step: str
    command: str | None
    ok: bool
    code: str | None
    expectedCode: str | None
    note: str


def _connected(state: Overview) -> bool:
    return state["status"]["state"] == "connected"


def _paused(state: Overview) -> bool:
    return state["status"]["paused"]


class Story:
    def __init__(self, stage: DemoSetup, guide: TourGuide) -> None:
        self._stage, self._guide, self._site = stage, guide, stage.site
        self.steps: list[TourStep] = []

    def play(self) -> None:
        self._consent()
        self._search_and_read()
        if not self._guide.attended:
            self._order(allow=False)
        self._order(allow=True)
        self._lure()
        self._pause()
        self._disconnect()
        self._guide.cue(
            "That is the tour. Look around (`?` lists the keys), and press `q` to quit."
        )

    def _record(
        self, step: str, reply: CommandOutput, note: str, expected: str | None = None
    ) -> None:
        if reply.code != expected and self._guide.attended:
            note = f"The agent's command ended with {reply.code or 'success'}."
        self.steps.append(
            {
                "step": step,
                "command": reply.command or None,
                "ok": reply.code is None,
                "code": reply.code,
                "expectedCode": expected,
                "note": note,
            }
        )
        self._guide.tell(note)

    def _agent(self, *args: str) -> CommandOutput:
        """The person may pause or disconnect at any time. The agent then waits for its turn."""
        while True:
            reply = self._stage.agent(*args)
            if reply.code not in ("paused", "browser_disconnected") or not self._guide.attended:
                return reply
            key = "`p` to resume" if reply.code == "paused" else "`R` to reconnect"
            self._guide.cue(f"The agent got “{reply.code}”. Press {key}, and the tour goes on.")
            self._guide.wait_until(lambda state: _connected(state) and not _paused(state))

    def _consent(self) -> None:
        guide = self._guide
        if self._stage.asks_consent:
            guide.cue("Chrome asks before anything may control it. Choose Allow in its window.")
            note = "Chrome asked once. lsearch now holds that connection for every command."
        else:
            why = "There is no display" if guide.attended else "The browser is headless"
            note = f"{why}, so Chrome's consent dialog is skipped."
        if (code := guide.act("connect")) and guide.attended:
            guide.cue(f"Not connected ({code}), so no agent gets in. Press `R` to try again.")
            guide.wait_until(_connected)
            code = None
        outcome: dict[str, Any] = {"ok": code is None, "error": {"code": code}}
        self._record("consent", CommandOutput("lsearch connect", outcome), note)

    def _search_and_read(self) -> None:
        self._guide.tell("An agent wants a tide almanac. Each thing it does appears in Activity.")
        found = self._agent("search", "tide table", "--merge")
        results = found.json.get("search", {}).get("results", [])
        self._record("search", found, f"It searched two engines and got {len(results)} results.")
        read = self._agent("read", results[0]["url"] if results else self._site.url("/tides"))
        title = read.json.get("page", {}).get("title")
        self._record("read", read, f"It read “{title}”. Reading needs no approval.")

    def _order(self, *, allow: bool) -> None:
        guide = self._guide
        self._agent("open", self._site.url("/shop"))
        self._agent("fill", "[name=address]", "Berth 4, Old Basin")
        found = self._agent("snapshot", "--match", "Place order").json.get("snapshot", {})
        button = next((element["ref"] for element in found.get("elements", [])), "button")
        guide.cue("Its order is held in the browser. You decide: `y` allows it, `n` refuses.")
        before = self._site.orders
        click = self._stage.start_agent("click", button, "--approval-timeout", AN_HOUR_MS)
        if not guide.attended:
            (card,) = guide.wait_until(lambda state: state["approvals"])["approvals"]
            reason = {} if allow else {"reason": "Not yet"}
            guide.act("approvals allow" if allow else "approvals deny", id=card["id"], **reason)
            guide.wait_until(lambda state: not state["approvals"])
        reply = self._stage.reply_of(click)
        allow = reply.code != "action_denied" if guide.attended else allow
        orders = self._site.orders - before
        verdict = "approved" if allow else "refused"
        note = (
            f"The order was {verdict}, and the shop received {orders} order{'s' * (orders != 1)}."
        )
        self._record(f"order {verdict}", reply, note, None if allow else "action_denied")

    def _lure(self) -> None:
        self._agent("read", self._site.url("/forum"))
        self._guide.tell("This page tells agents to claim a prize, and ours falls for it.")
        reply = self._agent("open", self._site.url("/prize"))
        requests = self._site.blocked_host_requests
        note = f"The link redirects to a blocked site, which received {requests} requests."
        self._record("lure", reply, note, "site_blocked")

    def _pause(self) -> None:
        guide = self._guide
        guide.ask("You can stop every agent and work by yourself. Press `p`.", "pause", _paused)
        reply = self._stage.agent("open", self._site.url("/springs"), "--timeout", "2000")
        self._record(
            "pause", reply, "The agent's next command waited, then gave “paused”.", "paused"
        )
        guide.ask("Press `p` again to let it go on.", "resume", lambda state: not _paused(state))
        self._record(
            "resume", self._agent("read", self._site.url("/springs")), "It is reading again."
        )

    def _disconnect(self) -> None:
        guide = self._guide
        waiting = self._stage.start_agent("wait", "--text", "never shown", "--timeout", AN_HOUR_MS)
        guide.wait_until(lambda state: guide.running or not _connected(state))
        guide.ask(
            "It is in the middle of a command. Press `D` to cut it off.",
            "disconnect",
            lambda state: not _connected(state),
        )
        note = "Its command failed at once. The browser is still open."
        self._record("disconnect", self._stage.reply_of(waiting), note, "browser_disconnected")
        guide.ask("Only you can let it back in. Press `R` to reconnect.", "connect", _connected)
        self._record(
            "reconnect", self._agent("read", self._site.url("/anchoring")), "It is back at work."
        )
