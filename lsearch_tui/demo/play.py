"""Running the demo: in the workbench with a person, or unattended."""

import threading
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.demo.guide import Audience, TourGuide
from lsearch_tui.demo.stage import DemoSetup
from lsearch_tui.demo.story import CLOSING, Story, TourStep

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench


def unattended() -> list[TourStep]:
    with (
        DemoSetup() as stage,
        closing(TourGuide(stage.workbench_client(), None)) as guide,
    ):
        story = Story(stage, guide)
        story.play()
    if astray := [step for step in story.steps if step["code"] != step["expectedCode"]]:
        message = f"The demo's step “{astray[0]['step']}” did not end as it should."
        raise LsearchError("internal_error", message, None, {"steps": story.steps})
    return story.steps


def attended() -> int:
    from lsearch_tui.tui.run import run_workbench

    with DemoSetup(asks_consent=True) as stage, ExitStack() as clear_up:

        def play(audience: Audience) -> None:
            # Quitting ends the agent's commands and the helper under the story's feet.
            with suppress(LsearchError, OSError, ValueError):
                guide = TourGuide(stage.workbench_client(), audience)
                clear_up.callback(guide.close)
                Story(stage, guide).play()

        def begin(app: "Workbench") -> None:
            from lsearch_tui.demo.screen import WorkbenchAudience

            threading.Thread(target=play, args=(WorkbenchAudience(app),), daemon=True).start()

        status = run_workbench(stage.workbench_client(), on_ready=begin)
    print(f"To connect a real agent:\n\n{CLOSING.replace('`', '')}")
    return status
