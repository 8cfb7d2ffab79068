"""Telling js/revealed.js what only the debugger sees: closed shadow roots, listeners, frames."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.world import World
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.page import DocumentGone
from lsearch_tui.browser.scripts import module_function

_EVENTS = frozenset(
    (
        *("click", "dblclick", "auxclick", "contextmenu", "touchstart", "touchend"),
        *("mousedown", "mouseup", "mouseover", "mouseenter"),
        *("pointerdown", "pointerup", "pointerover", "pointerenter"),
        *("dragstart", "dragenter", "dragover", "drop"),
        *("change", "blur", "focusout"),
    )
)
_CLOSED_ROOT = '<template shadowrootmode="closed"'
_DEPTH_AT_ONCE = 40  # The protocol refuses to nest a reply much deeper.
_FEW_NODES = 150
_ELEMENT = 1
_NODES_AT_ONCE = 2000
_groups = itertools.count()


def frame_owner(world: World, frame: str, deadline: Deadline) -> None:
    if frame not in world.owners:
        try:
            owner = world.ask("DOM.getFrameOwner", deadline, frameId=frame)["backendNodeId"]
        except Refused:
            raise DocumentGone() from None
        _hand_over(world, "addFrames", {owner: frame}, deadline)
        world.owners.add(frame)


def as_handle(world: World, node: int, deadline: Deadline) -> None:
    _hand_over(world, "setHandle", {node: None}, deadline)


def hidden_parts(
    world: World, page_document: Reply | None, deadline: Deadline, *, listeners: bool
) -> bool:
    """Whether it found closed roots that scripts did not know. `listeners` needs the document."""
    if page_document and page_document.done():
        document = world.object_in(page_document, deadline)
    else:
        document = world.document(deadline)
    # Markup is by far the cheapest thing to ask for that shows whether closed roots exist.
    markup = world.session.send("DOM.getOuterHTML", objectId=document, includeShadowDOM=True)
    if listeners and page_document:
        _reveal_listeners(world, world.object_in(page_document, deadline), deadline)
    closed = world.tab.result(markup, deadline)["outerHTML"].count(_CLOSED_ROOT)
    if closed and closed != world.use("revealed.countClosedRoots", [], deadline):
        roots = {
            node["backendNodeId"]
            for node in _nodes(world, deadline, shadows=True)
            if node.get("shadowRootType") == "closed"
        }
        _hand_over(world, "addRoots", dict.fromkeys(new := roots - world.closed_roots), deadline)
        world.closed_roots = roots
        return bool(new)
    return False


def _reveal_listeners(world: World, document: str, deadline: Deadline) -> None:
    # Asked of the isolated world's document, this corrupts that world and crashes the renderer.
    found = world.ask(
        "DOMDebugger.getEventListeners", deadline, objectId=document, depth=-1, pierce=True
    )
    types: defaultdict[int, set[str]] = defaultdict(set)
    for listener in found["listeners"]:
        if listener["type"] in _EVENTS and "backendNodeId" in listener:
            types[listener["backendNodeId"]].add(listener["type"])
    now = {node: frozenset(names) for node, names in types.items()}
    changed = {
        node: sorted(now.get(node, ()))
        for node in now.keys() | world.listeners.keys()
        if now.get(node) != world.listeners.get(node)
    }
    if len(changed) > _FEW_NODES:
        changed = _by_position(world, changed, deadline)
    _hand_over(world, "addListeners", changed, deadline)
    world.listeners = now


def _by_position(world: World, facts: dict[int, Any], deadline: Deadline) -> dict[int, Any]:
    """Name elements by their place in the document, and return the facts that this leaves over.

    That takes three calls for any number of elements, where a handle takes one for each.
    """
    world.begin(module_function("revealed.notePositions"), [])
    nodes = _nodes(world, deadline, shadows=False)
    elements = [node["backendNodeId"] for node in nodes if node["nodeType"] == _ELEMENT]
    placed = [[place, facts[node]] for place, node in enumerate(elements) if node in facts]
    if not world.use("revealed.addListenersAt", [{"value": [len(elements), placed]}], deadline):
        return facts
    return {node: facts[node] for node in facts.keys() - set(elements)}


def _nodes(world: World, deadline: Deadline, *, shadows: bool) -> Iterator[Json]:
    """The document's nodes in order, without those of its frames."""

    def describe(**start: Any) -> Reply:
        return world.session.send("DOM.describeNode", depth=_DEPTH_AT_ONCE, pierce=shadows, **start)

    pending = [world.tab.result(describe(objectId=world.document(deadline)), deadline)["node"]]
    while pending:
        node = pending.pop()
        if node.get("childNodeCount") and "children" not in node:
            with suppress(Refused):
                rest = describe(backendNodeId=node["backendNodeId"])
                node = world.tab.result(rest, deadline)["node"]
        yield node
        pending += reversed(node.get("children", ()))
        pending += node.get("shadowRoots", ()) if shadows else ()


def _hand_over(world: World, function: str, facts: Mapping[int, Any], deadline: Deadline) -> None:
    """Call `revealed.function(facts, …nodes)` with each node that still exists, and its fact."""
    items = list(facts.items())
    for start in range(0, len(items), _NODES_AT_ONCE):
        group = f"lsearch-{next(_groups)}"
        where = {"executionContextId": world.context, "objectGroup": group}
        replies = [
            (world.session.send("DOM.resolveNode", backendNodeId=node, **where), fact)
            for node, fact in items[start : start + _NODES_AT_ONCE]
        ]
        try:
            with suppress(Refused):  # Waiting for the last first saves waking for each.
                world.tab.result(replies[-1][0], deadline)
            nodes, kept = [], []
            for reply, fact in replies:
                with suppress(Refused, KeyError):
                    found = world.tab.result(reply, deadline)["object"]
                    nodes.append({"objectId": found["objectId"]})
                    kept.append(fact)
            # Whatever is asked next comes after this, so its answer is not waited for.
            world.begin(module_function(f"revealed.{function}"), [{"value": kept}, *nodes])
        finally:
            world.session.send("Runtime.releaseObjectGroup", objectGroup=group)
