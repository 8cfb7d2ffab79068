"""The demo's captions and notices, over the real workbench."""

from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future

from textual import events
from textual.widget import Widget

from lsearch_tui.tui.app import Workbench
from lsearch_tui.tui.dialogs.dialog import DialogScreen
from lsearch_tui.tui.dialogs.receipt import show_receipt
from lsearch_tui.tui.text import MUTED, Span, hint
from lsearch_tui.tui.threads import on_loop
from lsearch_tui.tui.widgets.text_lines import TextLines

_ROOMY_ROWS = 36


class _Caption(TextLines):
    """It is as high as its longest text, so that the panes stay where they are."""

    DEFAULT_CSS = """
    _Caption {
        min-height: 2; padding: 0 1; content-align: left middle; text-style: bold;
        background: $warning; color: $background;
    }
    _Caption.roomy { min-height: 3; }
    .colourless _Caption { text-style: bold reverse; }
    """

    def say(self, text: str) -> None:
        self.set_class(self.app.size.height >= _ROOMY_ROWS, "roomy")
        parts = enumerate(text.split("`"))
        self.show([[Span(f" {it} ", "reverse") if n % 2 else Span(it) for n, it in parts]])


class _Notice(DialogScreen[None]):
    def __init__(self, title: str, text: str) -> None:
        super().__init__(title)
        self._text = text

    def parts(self) -> Iterator[Widget]:
        lines = [hint(it, "") for it in self._text.splitlines()]
        yield TextLines([*lines, [], [Span("Press any key to go on.", f"bold {MUTED}")]])

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.action_leave()


class WorkbenchAudience:
    """It is made in the workbench's event loop, and used from the story's thread."""

    def __init__(self, app: Workbench) -> None:
        self._app, bar = app, _Caption()
        app.screen_stack[0].mount(bar, before=app.panes)
        self._say = on_loop(bar.say)
        self._start: Callable[[Awaitable[None]], None] = on_loop(app.run_worker)

    def caption(self, text: str) -> None:
        self._say(text)

    def _when_done(self, work: Callable[[], Awaitable[object]]) -> Future[None]:
        async def run() -> None:
            await work()
            done.set_result(None)

        done: Future[None] = Future()
        self._start(run())
        return done

    def notice(self, title: str, text: str) -> Future[None]:
        return self._when_done(lambda: _Notice(title, text).ask())

    def receipt(self, session: str) -> Future[None]:
        return self._when_done(lambda: show_receipt(self._app, session))
