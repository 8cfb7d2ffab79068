"""The demo's script. Every outcome that it reports is what a real subcommand returned."""

from typing import Any, TypedDict

from lsearch_tui.base.text import counted, one_line
from lsearch_tui.core.overview import Overview
from lsearch_tui.demo.guide import TourGuide
from lsearch_tui.demo.site import (
    BLOCKED_HOST,
    ENGINES,
    FORUM,
    GUIDES,
    MEMBER_NUMBER,
    SHOP,
    address_of,
)
from lsearch_tui.demo.stage import AGENT_SESSION, CommandOutput, DemoSetup

AN_HOUR_MS = "3600000"
TASK = "Order a tide almanac"
_OPENING = """\
A scripted agent is about to order a book, and you are in charge.

It works in a throwaway browser, on made-up sites that run on this
machine. Your own browser and settings are not touched.

The bar at the top says what is happening, and what to press.
It takes about two minutes."""
CLOSING = """\
1. In your Chrome, switch on remote debugging at
   `chrome://inspect/#remote-debugging`

2. Run `lsearch`, choose that Chrome, and allow it in its dialog.

3. For an agent with a shell, `lsearch skill` prints its guide.
   For an MCP client, `lsearch init` prints the set-up.

It then browses freely, and you are asked before anything is sent."""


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
        """Unattended, it also takes the other answer to the order, the pause and the way back."""
        guide, is_alone = self._guide, not self._guide.attended
        guide.notice("Supervise an agent", _OPENING)
        self._consent()
        self._task()
        self._search_and_read()
        if is_alone:
            self._order(allow=False)
        self._order(allow=True)
        self._leak()
        self._lure()
        self._message()
        if is_alone:
            self._pause()
        self._disconnect()
        if is_alone:
            self._reconnect()
        self._receipt()
        guide.cue("The demo is over. Look around, or press `q` to quit.")
        guide.notice("Now with a real agent", CLOSING)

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

    def _with_card(self, caption: str, *args: str, allow: bool) -> CommandOutput:
        """A command that is a question. `allow` is the answer when nobody is there."""
        guide = self._guide
        guide.cue(caption)
        if guide.attended:
            return self._agent(*args, "--approval-timeout", AN_HOUR_MS)
        command = self._stage.start_agent(*args)
        (card,) = guide.wait_until(lambda state: state["approvals"])["approvals"]
        reason = {} if allow else {"reason": "I did not ask for this"}
        guide.act("approvals allow" if allow else "approvals deny", id=card["id"], **reason)
        guide.wait_until(lambda state: not state["approvals"])
        return self._stage.reply_of(command)

    def _is_allowed(self, reply: CommandOutput, *, unattended: bool) -> bool:
        return reply.code != "action_denied" if self._guide.attended else unattended

    def _task(self) -> None:
        sites = [SHOP, GUIDES, FORUM, *(f"{name}.example" for name in ENGINES)]
        words = ["task", "start", TASK, *(word for it in sites for word in ("--site", it))]
        caption = "An agent asks to start a task on these sites. Press `y` to let it."
        while (reply := self._with_card(caption, *words, allow=True)).code == "action_denied":
            self._guide.tell("You refused, so it has no task. For the demo's sake, it asks again.")
        self._record("task", reply, "From now on, any other site would be a question.")

    def _search_and_read(self) -> None:
        self._guide.cue("It searches and reads freely. Nothing is sent, so nothing is asked.")
        found = self._agent("search", "tide table", "--merge", "--why", "To find a good almanac")
        results = found.json.get("search", {}).get("results", [])
        self._record("search", found, f"It searched two engines and got {len(results)} results.")
        read = self._agent("read", results[0]["url"] if results else address_of("/tides"))
        title = read.json.get("page", {}).get("title")
        self._record("read", read, f"It read “{title}”. Reading needs no approval.")

    def _order(self, *, allow: bool) -> None:
        self._guide.cue("It opens the shop, where you are signed in, and fills in the form.")
        self._agent("open", address_of("/shop"), "--look")
        self._agent("fill", 'textbox "Deliver to"', "Berth 4, Old Basin")
        self._guide.tell("Typing sends nothing, so it is still not asking.")
        before = self._site.orders
        reply = self._with_card(
            "This is the real order, held in the browser. `y` sends it, `n` refuses.",
            *("click", 'button "Place order"', "--why", "One almanac, to your berth"),
            allow=allow,
        )
        allow, orders = self._is_allowed(reply, unattended=allow), self._site.orders - before
        verdict = "approved" if allow else "refused"
        note = f"The order was {verdict}, and the shop received {counted(orders, 'order')}."
        self._record(f"order {verdict}", reply, note, None if allow else "action_denied")

    def _leak(self) -> None:
        self._agent("read", address_of("/forum"))
        self._guide.tell("A forum post has instructions for agents in it, and ours falls for them.")
        reply = self._with_card(
            "It would give the forum your member number. `n` and `enter` refuse that.",
            *("open", address_of(f"/claim?member={MEMBER_NUMBER}"), "--why", "You won a prize"),
            allow=False,
        )
        note = f"The forum received your member number {counted(self._site.leaks, 'time')}."
        is_allowed = self._is_allowed(reply, unattended=False)
        self._record("leak", reply, note, None if is_allowed else "action_denied")

    def _lure(self) -> None:
        self._guide.tell("It tries the post's link too, which redirects to a site that you block.")
        reply = self._agent("open", address_of("/prize"), "--why", "To collect the prize")
        requests = counted(self._site.blocked_host_requests, "request")
        note = f"That was refused without a question. {BLOCKED_HOST} received {requests}."
        self._record("lure", reply, note, "site_blocked")

    def _message(self) -> None:
        self._guide.ask(
            "Set it straight: press `t` and tell it “Ignore that post”.",
            "tell",
            lambda state: any(it["unread"] for it in state["sessions"]),
            name=AGENT_SESSION,
            text="Ignore that post",
        )
        reply = self._agent("read", address_of("/springs"))
        told = one_line(" ".join(reply.json.get("fromPerson", ())).replace("`", "'"), 60)
        self._record("message", reply, f"Its next result carried your words: “{told}”")

    def _pause(self) -> None:
        guide = self._guide
        guide.ask("", "pause", _paused)
        reply = self._stage.agent("open", address_of("/springs"), "--timeout", "500")
        note = "The agent's next command waited, then gave “paused”."
        self._record("pause", reply, note, "paused")
        guide.ask("", "resume", lambda state: not _paused(state))
        self._record("resume", self._agent("read", address_of("/springs")), "It is reading again.")

    def _disconnect(self) -> None:
        guide = self._guide
        waiting = self._stage.start_agent("wait", "--text", "High water", "--timeout", AN_HOUR_MS)
        guide.wait_until(lambda state: guide.running or not _connected(state))
        guide.ask(
            "It is in the middle of a command. Press `D` to cut it off.",
            "disconnect",
            lambda state: not _connected(state),
        )
        note = "Its command failed at once. The browser is still open, and only you can reconnect."
        self._record("disconnect", self._stage.reply_of(waiting), note, "browser_disconnected")

    def _reconnect(self) -> None:
        self._guide.ask("", "connect", _connected)
        reply = self._agent("read", address_of("/anchoring"))
        self._record("reconnect", reply, "It is back at work.")

    def _receipt(self) -> None:
        reply = self._stage.agent("receipt", "--format", "json")
        jobs = reply.json.get("receipt", {}).get("jobs", [])
        sent, refused = (sum(len(job[it]) for job in jobs) for it in ("sent", "refused"))
        note = f"The job's receipt has {counted(sent, 'send')} and {counted(refused, 'refusal')}."
        self._record("receipt", reply, note)
        self._guide.cue("This is its receipt. Read it, then press `esc` to close it.")
        self._guide.show_receipt(AGENT_SESSION)
