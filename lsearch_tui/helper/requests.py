"""Serving the JSON requests of the workbench, the MCP server and the Python API."""

import json
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import to_json
from lsearch_tui.core import gate, overview
from lsearch_tui.core.caller import Caller, options_from
from lsearch_tui.core.connecting.sessions import WORKBENCH
from lsearch_tui.core.hub import Hub
from lsearch_tui.helper import wire
from lsearch_tui.helper.peer import Peer

Request = dict[str, Any]
CLEAR_OUT_SECONDS = 5.0


def handle(hub: Hub, peer: Peer, payload: bytes) -> None:
    request = json.loads(payload)
    handlers = {"call": _call, "hold": _hold, "supervise": _supervise, "view": _view}
    handlers[request["do"]](hub, peer, request)


def _notice(peer: Peer, notice: dict[str, Any]) -> None:
    peer.send(wire.NOTICE, to_json(notice).encode())


def _caller(hub: Hub, peer: Peer, request: Request) -> Caller:
    if request["source"] == "workbench" and not hub.supervision.is_workbench(request["token"]):
        raise LsearchError("supervisor_only", "This is not an open workbench.")
    return Caller(
        source=request["source"] if request["source"] in ("workbench", "mcp") else "python",
        cwd=request["cwd"],
        env=request["env"],
        errand=peer.errand,
        notify=lambda notice: _notice(peer, notice),
        expect=peer.expect,
        sending=peer.sending,
        passphrase=lambda: request.get("passphrase"),
        can_ask=bool(request.get("canAsk")),
        throwaway=bool(request.get("throwaway")),
        cancellation=peer.cancellation,
    )


def _call(hub: Hub, peer: Peer, request: Request) -> None:
    caller, options = _caller(hub, peer, request), options_from(request["options"])
    outcome = gate.run(hub, caller, request["action"], request["params"], options)
    peer.send(wire.RESULT, outcome.json.encode())


def _clear_out(hub: Hub, session: str) -> None:
    with suppress(LsearchError):
        hub.close_session(session, Deadline(CLEAR_OUT_SECONDS))


def _hold(hub: Hub, peer: Peer, request: Request) -> None:
    """Keep the helper up for a client, and close its session however that client ends."""
    session = request.get("session")
    if session:
        hub.sessions.for_caller(session, _caller(hub, peer, request))
    peer.expect(overview.FOR_EVER)
    _notice(peer, {"type": "opened"})
    with suppress(LsearchError):
        Deadline(overview.FOR_EVER, peer.cancellation).result(Future[None](), "holding")
    if session:
        _clear_out(hub, session)


def _supervise(hub: Hub, peer: Peer, request: Request) -> None:
    try:
        with hub.supervision.workbench(request.get("passphrase")) as token:
            peer.expect(overview.FOR_EVER)
            _notice(peer, {"type": "opened", "token": token})
            for event in overview.follow(hub, peer.cancellation):
                _notice(peer, event)
    finally:
        if not hub.supervision.workbench_is_open:
            _clear_out(hub, WORKBENCH)


def _view(hub: Hub, peer: Peer, request: Request) -> None:
    if not _caller(hub, peer, request).is_person:
        raise LsearchError("supervisor_only", "Only the workbench watches tabs.")
    peer.expect(overview.FOR_EVER)
    for picture in overview.pictures(hub, request["tab"], peer.cancellation):
        peer.send(wire.PICTURE, picture)
