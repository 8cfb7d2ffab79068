"""What Chromium's accessibility tree calls the elements of a page."""

import contextlib
import itertools
import json

import websocket


def _nodes_under(node):
    yield node
    for child in (*node.get("children", ()), *node.get("shadowRoots", ())):
        yield from _nodes_under(child)


def chromium_names(chrome, tab, attribute):
    """The name of each element that has the attribute, by the attribute's value."""
    address, numbers = f"ws://127.0.0.1:{chrome.port}/devtools/page/{tab}", itertools.count(1)
    socket = websocket.create_connection(
        address, 60, suppress_origin=True, http_no_proxy=["127.0.0.1"], skip_utf8_validation=True
    )

    def ask(method, **params):
        number = next(numbers)
        socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(socket.recv())).get("id") != number:
            pass
        return reply["result"]

    with contextlib.closing(socket):
        document = ask("DOM.getDocument", depth=-1, pierce=True)["root"]
        spoken = ask("Accessibility.getFullAXTree")["nodes"]
    names = {it.get("backendDOMNodeId"): it.get("name", {}).get("value", "") for it in spoken}
    found = {}
    for node in _nodes_under(document):
        words = node.get("attributes", [])
        if key := dict(zip(words[::2], words[1::2], strict=True)).get(attribute):
            found[key] = " ".join(names.get(node["backendNodeId"], "").split())
    return found
