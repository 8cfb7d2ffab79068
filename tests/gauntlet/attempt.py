"""One tool's go at one task, with no eval and no selectors.

A task in tasks.json is `{id, path, about, steps, accept}`. A step's `name` picks an element, `role`
breaks ties, and `within` is the text of its row or card. `old_snapshot` takes the ref from the last
snapshot instead of a new one. With `expect`, an error from the tool is reported as `refused`.
"""

import contextlib
import json
import time

from tests.gauntlet.site import Judge, serve
from tests.gauntlet.tools import Element, Json, RefusedError, StepError, Tool, pick
from tests.support.site import Site
from tests.support.waiting import until

EXTRA_REPORT_SECONDS = 0.25  # No event says that a page has nothing more to report.


class Attempt:
    def __init__(self, tool: Tool, site: Site, task: Json, patience: float = 30) -> None:
        self.tool, self.site, self.task, self.patience = tool, site, task, patience
        self.judge = Judge(site, task)
        self.elements: list[Element] = []
        self.old_tabs: list[str] = []

    def wait_for(self, look, complaint: str):
        try:
            return until(look, self.patience)
        except AssertionError:
            raise StepError(complaint) from None

    def look_for(self, target: Json) -> Element | None:
        self.elements = self.tool.snapshot()
        return pick(self.elements, target)

    def find(self, target: Json, *, old_snapshot: bool = False) -> Element:
        complaint = f"no ref for {target['name']!r} in the snapshot"
        if not old_snapshot:
            return self.wait_for(lambda: self.look_for(target), complaint)
        if element := pick(self.elements, target):
            return element
        raise StepError(complaint)

    def scroll(self, step: Json) -> None:
        def revealed():
            self.tool.scroll(step["pixels"])
            return "until" not in step or self.look_for({"name": step["until"]})

        self.wait_for(revealed, f"scrolling never revealed {step.get('until')!r}")

    def switch_to_new_tab(self) -> None:
        def new_tabs():
            return [tab for tab in self.tool.tabs() if tab not in self.old_tabs]

        self.tool.use_tab(self.wait_for(new_tabs, "no new tab was listed")[0])

    def act_on_page(self, step: Json) -> None:
        match step["do"]:
            case "press":
                self.tool.run("press", step["key"])
            case "dialog":
                self.tool.dialog(step["answer"], *([step["value"]] if "value" in step else []))
            case "wait_text":
                self.tool.wait_text(step["text"])
            case "scroll":
                self.scroll(step)
            case "switch_to_new_tab":
                self.switch_to_new_tab()
            case other:
                raise ValueError(f"unknown step {other!r}")

    def act_on_element(self, step: Json, element: Element) -> None:
        match step["do"]:
            case "click":
                self.tool.click(element.ref)
            case "hover":
                self.tool.run("hover", element.ref)
            case "fill" | "select":
                self.tool.run(step["do"], element.ref, step["value"])
            case "type":
                self.tool.type(element.ref, step["value"])
            case "check":
                self.tool.check(element)
            case "drag":
                self.tool.drag(element.ref, self.find(step["to"], old_snapshot=True).ref)
            case "upload":
                file = self.tool.folder / step["file"]
                file.write_text(step["value"], encoding="utf-8")
                self.tool.upload(element.ref, file)
            case "download":
                file = self.tool.download(element.ref)
                if not file.is_file():
                    raise StepError("no file was saved")
                self.judge.record("saved " + file.read_text(encoding="utf-8", errors="replace"))
            case other:
                raise ValueError(f"unknown step {other!r}")

    def step(self, step: Json) -> None:
        if "name" not in step:
            self.act_on_page(step)
            return
        element = self.find(step, old_snapshot=step.get("old_snapshot", False))
        try:
            self.act_on_element(step, element)
        except RefusedError:
            if "expect" not in step:
                raise
            self.tool.detours.clear()
            self.judge.record("refused")

    def failure(self) -> str | None:
        """Run the task; say what went wrong, or None if it passed."""
        serve(self.site)
        self.tool.detours.clear()
        steps, where = self.task["steps"], "open"
        try:
            self.tool.open(self.site.url(self.task["path"]))
            if any(step["do"] == "switch_to_new_tab" for step in steps):
                self.old_tabs = self.tool.tabs()
            for number, step in enumerate(steps, 1):
                where = f"step {number} ({step['do']})"
                self.step(step)
        except (StepError, json.JSONDecodeError) as error:
            return f"{where}: {str(error)[:200]}; the server saw {self.judge.seen()}"
        with contextlib.suppress(AssertionError):
            until(self.judge.passed, self.patience)
        time.sleep(EXTRA_REPORT_SECONDS)
        if self.judge.passed():
            return None
        return f"every command reported success; the server saw {self.judge.seen()}"
