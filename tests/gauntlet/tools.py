"""Driving a browser's command-line tool through the refs in its own snapshot."""

import json
import re
import subprocess
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMMAND_SECONDS = 150

Json = dict[str, Any]


class StepError(Exception):
    """A step could not be carried out."""


class RefusedError(StepError):
    """The tool itself answered with an error."""


def squash(text: str) -> str:
    return " ".join(text.split())


@dataclass
class Element:
    ref: str
    role: str
    name: str
    contexts: list[str]


def pick(elements: list[Element], target: Json) -> Element | None:
    """Match the name exactly, then narrow by role and the tightest enclosing text."""
    named = [e for e in elements if squash(e.name) == target["name"]]
    found = [e for e in named if e.role == target.get("role")] or named
    if within := target.get("within"):
        sizes = [(len(c), e.ref) for e in found for c in e.contexts if within in c]
        tightest = {ref for size, ref in sizes if size == min(sizes)[0]}
        found = [e for e in found if e.ref in tightest]
        if len(found) > 1:
            raise StepError(f"the snapshot does not tell the {target['name']!r}s apart")
    # Of a wrapper and its content that share a name, the content comes last.
    return found[-1] if found else None


class Tool(ABC):
    """The commands most tools spell alike; adapters override the rest.

    Where a peer's error or snapshot shows that another documented command is needed,
    its adapter takes that detour, as an agent would, and notes it in ``detours``.
    """

    def __init__(self, program: str | Path, folder: Path, env: dict[str, str]) -> None:
        self.program, self.folder, self.env = program, folder, env
        self.detours: set[str] = set()

    def run(self, *args: str) -> str:
        # Files, not pipes: a daemon started by the command may keep them open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            try:
                done = subprocess.run(
                    [self.program, *args],
                    cwd=self.folder,
                    env=self.env,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    timeout=COMMAND_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                raise StepError(f"{args[0]} hung for {COMMAND_SECONDS} s") from None
            out.seek(0)
            err.seek(0)
            output = out.read().decode(errors="replace")
            if done.returncode:
                message = output + err.read().decode(errors="replace")
                raise RefusedError(squash(re.sub(r"\x1b\[\d+m", "", message)))
            return output

    @abstractmethod
    def snapshot(self) -> list[Element]: ...

    @abstractmethod
    def scroll(self, pixels: int) -> None: ...

    @abstractmethod
    def tabs(self) -> list[str]: ...

    @abstractmethod
    def use_tab(self, tab: str) -> None: ...

    def open(self, url: str) -> None:
        self.run("open", url)

    def click(self, ref: str) -> None:
        self.run("click", ref)

    def check(self, element: Element) -> None:
        self.run("check", element.ref)

    def type(self, ref: str, text: str) -> None:
        self.run("type", ref, text)

    def upload(self, ref: str, file: Path) -> None:
        self.run("upload", ref, str(file))

    def download(self, ref: str) -> Path:
        file = self.folder / "saved"
        self.run("download", ref, str(file))
        return file

    def drag(self, source: str, target: str) -> None:
        self.run("drag", source, target)

    def dialog(self, answer: str, *text: str) -> None:
        self.run("dialog", answer, *text)

    def wait_text(self, text: str) -> None:
        self.run("wait", "--text", text)


class Lsearch(Tool):
    def open(self, url: str) -> None:
        self.run("open", url, "--json")

    def snapshot(self) -> list[Element]:
        reply = json.loads(self.run("snapshot", "--limit", "5000", "--json"))
        return [
            Element(e["ref"], e["role"], e.get("name") or "", [e.get("context") or ""])
            for e in reply["snapshot"]["elements"]
        ]

    def scroll(self, pixels: int) -> None:
        self.run("scroll", "down", str(pixels))

    def tabs(self) -> list[str]:
        return [t["targetId"] for t in json.loads(self.run("tabs", "list", "--json"))["tabs"]]

    def use_tab(self, tab: str) -> None:
        self.run("tabs", "use", tab)
