"""Running the demo: in the workbench with a person, or unattended."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.demo.guide import TourGuide
from lsearch_tui.demo.stage import DemoSetup
from lsearch_tui.demo.story import Story, TourStep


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

        def play(show_caption: Callable[[str], None]) -> None:
            # Quitting ends the agent's commands and the helper under the story's feet.
            with suppress(LsearchError, OSError, ValueError):
                guide = TourGuide(stage.workbench_client(), show_caption, attended=True)
                clear_up.callback(guide.close)
                Story(stage, guide).play()

        def begin(show_caption: Callable[[str], None]) -> None:
            threading.Thread(target=play, args=(show_caption,), daemon=True).start()

        return run_workbench(stage.workbench_client(), on_ready=begin)
