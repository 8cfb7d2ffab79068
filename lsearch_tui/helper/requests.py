"""Serving the JSON requests of the workbench, the MCP server and the Python API."""

import json
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, cast

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import to_json
from lsearch_tui.catalogue.caller import WORKBENCH, Caller, options_from
from lsearch_tui.core import gate, overview
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.tab_text import tab_text
from lsearch_tui.helper import wire
from lsearch_tui.helper.messages import EntryEvent, Event, HelperRequest, Identity, Opened
from lsearch_tui.helper.peer import Peer
from lsearch_tui.supervision.notices import Notice

CLEAR_OUT_SECONDS = 5.0


def handle(hub: Hub, peer: Peer, payload: bytes) -> None:
    request: HelperRequest = json.loads(payload)
    sender, can_ask = cast(Identity, request), bool(request.get("canAsk"))
    if request["do"] == "supervise":
        return _supervise(hub, peer, sender["passphrase"])
    caller = _caller(hub, peer, sender, can_ask)
    if request["do"] == "hold":
        return _hold(hub, peer, caller, request["session"])
    if request["do"] == "view":
        return _view(hub, peer, caller, request["tab"])
    if request["do"] == "text":
        _begin_watching(peer, caller)
        text = tab_text(hub, request["tab"], request["known"], peer.cancellation)
        return peer.send(wire.RESULT, to_json(text).encode())
    caller.keeps_input = bool(request.get("keepsInput"))
    options = options_from(request["options"])
    outcome = gate.run(hub, caller, request["action"], request["params"], options)
    return peer.send(wire.RESULT, outcome.json.encode())


def _tell(peer: Peer, message: "Notice | Event | Opened") -> None:
    peer.send(wire.NOTICE, to_json(message).encode())


def _caller(hub: Hub, peer: Peer, sender: Identity, can_ask: bool) -> Caller:
    if sender["source"] == "workbench" and not hub.supervisor.is_workbench(sender["token"]):
        raise LsearchError("supervisor_only", "This is not an open workbench.")
    return Caller(
        source=sender["source"] if sender["source"] in ("workbench", "mcp") else "python",
        cwd=sender["cwd"],
        env=sender["env"],
        do_task=peer.do_task,
        notify=lambda notice: _tell(peer, notice),
        expect=peer.expect,
        sending=peer.sending,
        passphrase=lambda: sender["passphrase"],
        can_ask=can_ask,
        throwaway=sender["throwaway"],
        cancellation=peer.cancellation,
    )


def _events(hub: Hub, cancellation: Cancellation) -> Iterator[Event]:
    """Until cancelled, beginning with the present `state` and `tabs`.

    `entry` comes when an action starts and again when it ends. `lagged` stands for missed ones.
    """
    with hub.events.subscribed() as subscription:
        while True:
            lagged, news, topics = subscription.take(Deadline(overview.FOR_EVER, cancellation))
            if lagged:
                yield {"type": "lagged"}
            for entry, result in news:
                event: EntryEvent = {"type": "entry", "entry": entry}
                if result:
                    event["result"] = cast(Any, result)
                yield event
            if "state" in topics:
                yield {"type": "state", "state": overview.overview(hub)}
            if "tabs" in topics:
                yield {"type": "tabs", "tabs": overview.all_tabs(hub, cancellation)}


def _clear_out(hub: Hub, session: str) -> None:
    with suppress(LsearchError):
        hub.close_session(session, Deadline(CLEAR_OUT_SECONDS))


def _hold(hub: Hub, peer: Peer, caller: Caller, session: str | None) -> None:
    """Keep the helper up for a client, and close its session however that client ends."""
    if session:
        hub.sessions.for_caller(session, caller)
    had_task = session in hub.tasks.read() if session else False
    peer.expect(overview.FOR_EVER)
    _tell(peer, {"type": "opened"})
    with suppress(LsearchError):
        Deadline(overview.FOR_EVER, peer.cancellation).result(Future[None](), "holding")
    if session:
        for handoff in hub.supervisor.handoffs_of(session):  # The person is still in its tab.
            handoff.ended.result()
        _clear_out(hub, session)
        with suppress(LsearchError):
            if session in hub.tasks.read() and not had_task:
                hub.tasks.set(session, None)


def _supervise(hub: Hub, peer: Peer, passphrase: str | None) -> None:
    try:
        with hub.supervisor.workbench(passphrase) as token:
            peer.expect(overview.FOR_EVER)
            _tell(peer, {"type": "opened", "token": token})
            for event in _events(hub, peer.cancellation):
                _tell(peer, event)
    finally:
        if not hub.supervisor.workbench_is_open:
            _clear_out(hub, WORKBENCH)


def _begin_watching(peer: Peer, caller: Caller) -> None:
    if not caller.is_person:
        raise LsearchError("supervisor_only", "Only the workbench watches tabs.")
    peer.expect(overview.FOR_EVER)


def _view(hub: Hub, peer: Peer, caller: Caller, tab: str) -> None:
    _begin_watching(peer, caller)
    for picture in overview.pictures(hub, tab, peer.cancellation):
        peer.send(wire.PICTURE, picture)
