"""The tools that lsearch is compared with, each attached to a browser's debugging port."""

from __future__ import annotations

import contextlib
import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tests.gauntlet.tools import Element, Json, RefusedError, StepError, Tool, pick, squash

APPEAR_SECONDS = 3


@dataclass
class Node:
    """One entry of a tree-shaped snapshot."""

    role: str = ""
    name: str = ""
    ref: str = ""
    children: list[Node] = field(default_factory=list)

    def text(self) -> str:
        return squash(" ".join([self.name, *(child.text() for child in self.children)]))

    def elements(self, contexts: tuple[str, ...] = ()) -> Iterator[Element]:
        """Yield what has a ref; an unnamed node goes by the text inside it."""
        text = self.text()
        if self.ref:
            own = " ".join(child.name for child in self.children if child.role == "text")
            yield Element(self.ref, self.role, self.name or squash(own) or text, list(contexts))
        for child in self.children:
            yield from child.elements((text, *contexts))


class AgentBrowser(Tool):
    LINE = re.compile(r'( *)- (\S+)(?: ("(?:[^"\\]|\\.)*"))?(?:.*?\bref=(e\d+))?')
    in_frame = False

    def __init__(self, program: Path, folder: Path, env: dict[str, str], port: int) -> None:
        settings = {"CDP": str(port), "NO_VERSION_CHECK": "1", "SOCKET_DIR": str(folder)}
        super().__init__(
            program, folder, env | {f"AGENT_BROWSER_{k}": v for k, v in settings.items()}
        )

    def close(self) -> None:
        with contextlib.suppress(StepError):
            self.run("close")

    def open(self, url: str) -> None:
        if self.in_frame:
            self.run("frame", "main")
            self.in_frame = False
        super().open(url)

    def snapshot(self) -> list[Element]:
        # The full tree, because -i leaves out the row text that "within" needs.
        stack = [(-1, Node())]
        for match in filter(None, map(self.LINE.match, self.run("snapshot").splitlines())):
            indent, role, name, ref = match.groups()
            node = Node(role, json.loads(name or '""'), f"@{ref}" if ref else "")
            while stack[-1][0] >= len(indent):
                stack.pop()
            stack[-1][1].children.append(node)
            stack.append((len(indent), node))
        last = stack[-1][1]
        if last.role == "Iframe" and last.ref and not self.in_frame:
            self.detours.add("frame")
            self.run("frame", last.ref)
            self.in_frame = True
            return self.snapshot()
        return list(stack[0][1].elements())

    def click(self, ref: str) -> None:
        try:
            self.run("click", ref)
        except RefusedError as error:
            if "is covered by" in str(error):
                self.detours.add("scrollintoview")
                self.run("scrollintoview", ref)
            elif "is disabled" in str(error):
                self.detours.add("polling 'is enabled'")
                deadline = time.monotonic() + APPEAR_SECONDS
                while "true" not in self.run("is", "enabled", ref) and time.monotonic() < deadline:
                    time.sleep(0.1)
            else:
                raise
            self.run("click", ref)

    def type(self, ref: str, text: str) -> None:
        self.run("focus", ref)
        self.run("keyboard", "type", text)

    def drag(self, source: str, target: str) -> None:
        self.run("drag", source, target, "--human")

    def scroll(self, pixels: int) -> None:
        self.run("scroll", "down", str(pixels))

    def tabs(self) -> list[str]:
        return [t["tabId"] for t in json.loads(self.run("tab", "--json"))["data"]["tabs"]]

    def use_tab(self, tab: str) -> None:
        self.run("tab", tab)


class PlaywrightCli(Tool):
    def __init__(self, program: Path, folder: Path, env: dict[str, str], port: int) -> None:
        settings = {"NO_UPDATE_NOTIFIER": "1", "PLAYWRIGHT_CLI_SESSION": folder.name}
        super().__init__(program, folder, env | settings)
        self.run("attach", f"--cdp=http://127.0.0.1:{port}")

    def close(self) -> None:
        with contextlib.suppress(StepError):
            self.run("detach")

    def open(self, url: str) -> None:
        self.run("goto", url)

    def snapshot(self) -> list[Element]:
        def node(raw: Json | str) -> Node:
            if isinstance(raw, str):
                return Node("text", raw)
            inside = [node(child) for child in [raw.get("text", ""), *raw.get("children", [])]]
            return Node(raw.get("role", ""), raw.get("name", ""), raw.get("ref", ""), inside)

        tree = json.loads(self.run("snapshot", "--json"))["snapshot"]
        return list(node({"children": tree}).elements())

    def check(self, element: Element) -> None:
        """When a drawn checkbox's input cannot be reached, go through its label."""
        try:
            self.run("check", element.ref)
        except RefusedError:
            label = pick(self.snapshot(), {"role": "generic", "name": element.name})
            if label is None:
                raise
            self.detours.add("the label's ref")
            self.run("check", label.ref)

    def type(self, ref: str, text: str) -> None:
        self.run("click", ref)
        self.run("type", text)

    def upload(self, ref: str, file: Path) -> None:
        self.run("click", ref)
        self.run("upload", str(file))

    def download(self, ref: str) -> Path:
        """Attached to a browser, it leaves downloads to that browser's own folder."""
        self.run("click", ref)
        deadline = time.monotonic() + APPEAR_SECONDS
        while not (saved := next(self.folder.glob("Downloads/*.csv"), None)):
            if time.monotonic() > deadline:
                raise StepError("no file was saved")
            time.sleep(0.1)
        return saved

    def dialog(self, answer: str, *text: str) -> None:
        self.run(f"dialog-{answer}", *text)

    def wait_text(self, text: str) -> None:
        """There is no wait command, so read the snapshot until the text shows."""
        deadline = time.monotonic() + APPEAR_SECONDS
        while text not in self.run("snapshot", "--raw"):
            if time.monotonic() > deadline:
                raise StepError(f"{text!r} did not appear")

    def scroll(self, pixels: int) -> None:
        self.run("mousewheel", "0", str(pixels))

    def tabs(self) -> list[str]:
        return re.findall(r"^- (\d+):", self.run("tab-list"), re.MULTILINE)

    def use_tab(self, tab: str) -> None:
        self.run("tab-select", tab)
