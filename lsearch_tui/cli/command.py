"""From words to output. This runs in the helper or, with none, in the caller's process."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsearch_tui import __version__
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.places import config_folder
from lsearch_tui.base.text import one_line, printable, to_json
from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.caller import Caller, options_from
from lsearch_tui.catalogue.command_line import Parsed
from lsearch_tui.cli import help_text
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import commands
from lsearch_tui.cli.view import step_as_text, views
from lsearch_tui.core import faults, gate
from lsearch_tui.core.hub import Hub
from lsearch_tui.supervision.journal import Outcome

FAILED, MISUSED = 1, 2
_CLEAR_LINE = "\r\x1b[2K"


def run(invocation: Invocation, proceed: Callable[[Parsed], int]) -> int:
    """Answer what needs no more than the words, and pass any real command to `proceed`."""
    try:
        parsed = command_line.parse(invocation.argv, commands())
        if parsed.switches.get("version"):
            return _say(invocation, "version", __version__, f"lsearch {__version__}\n")
        if parsed.switches.get("help"):
            topic = parsed.command.name if parsed.command else " ".join(parsed.words[:1])
            return show_help(invocation, topic)
        if parsed.command is None:
            return _say(invocation, "help", help_text.WELCOME, help_text.WELCOME)
        for option in ("cdp", "session", "target"):
            if parsed.options.get(option) == "":  # An unset shell variable must not mean "any".
                raise LsearchError("usage_error", f"--{option} is empty.")
        for option in ("cdp", "session"):
            if value := invocation.env.get(f"LOCAL_SEARCH_{option.upper()}"):
                parsed.options.setdefault(option, value)
        options_from(parsed.options)
        return proceed(parsed)
    except LsearchError as error:
        return report(invocation, error)
    except BrokenPipeError:
        raise
    except Exception as error:
        return report(invocation, faults.reportable(error, Path(config_folder(invocation.env))))


def show_help(invocation: Invocation, topic: str) -> int:
    text = help_text.about(topic, commands())
    return _say(invocation, "help", text, text)


def _say(invocation: Invocation, key: str, value: str, text: str) -> int:
    invocation.out(
        _json(invocation, {"ok": True, key: value}) if invocation.terminal.json else text
    )
    return 0


def _json(invocation: Invocation, value: Any) -> str:
    return to_json(value, pretty=invocation.has_switch("--pretty")) + "\n"


def report(invocation: Invocation, error: LsearchError) -> int:
    misused = error.code == "usage_error"
    if misused and not invocation.terminal.json:
        told = [f"From the person: {one_line(it)}" for it in error.details.get("fromPerson", ())]
        invocation.err(printable("\n".join([f"lsearch: {error.message}", error.hint, *told, ""])))
    else:
        invocation.err(_json(invocation, {"ok": False, "error": error.to_json()}))
    return MISUSED if misused else FAILED


class _Printer:
    """Prints an action's results on stdout, and its progress on a terminal's stderr."""

    def __init__(self, invocation: Invocation, parsed: Parsed) -> None:
        assert parsed.command
        self._invocation, self._parsed, self._command = invocation, parsed, parsed.command
        self._view = views().get(parsed.command.name)
        self._progress_shown = False
        if self._view and self._view.prepare:
            self._view.prepare(parsed.params, invocation.terminal)

    def notice(self, notice: dict[str, Any]) -> None:
        if notice["type"] == "partial":
            self.result(Outcome(notice["result"], to_json(notice["result"])))
        elif notice["type"] == "approval":
            where = "" if notice["workbench"] else ". Ask them to open `lsearch`"
            self._progress(f"Waiting for the person's approval ({notice['approval']['id']}){where}")
        elif notice["type"] == "progress":
            count = f" ({notice['done']}/{notice['total']})" if notice["total"] else ""
            self._progress(notice["message"] + count)
        elif notice["type"] == "advice" and self._is_watched:
            self.clear_progress()
            self._invocation.err(printable(notice["message"]) + "\n")

    @property
    def _is_watched(self) -> bool:
        return self._invocation.is_terminal(2) and not self._invocation.terminal.json

    def _progress(self, message: str) -> None:
        if self._is_watched and self._invocation.plain:
            self._invocation.err(one_line(message) + "\n")
        elif self._is_watched:
            self._progress_shown = True
            width = self._invocation.terminal.width
            self._invocation.err(f"{_CLEAR_LINE}{one_line(message, width - 4)} …")

    def clear_progress(self) -> None:
        if self._progress_shown:
            self._progress_shown = False
            self._invocation.err(_CLEAR_LINE)

    def result(self, outcome: Outcome) -> None:
        self.clear_progress()
        invocation, text = self._invocation, None
        if self._view and not invocation.terminal.json:
            params = self._command.check(self._parsed.params)
            text = self._view.render(outcome.result, params, invocation.terminal)
        elif (
            "look" in outcome.result
            and invocation.terminal.is_terminal
            and not invocation.terminal.json
        ):
            rest = {key: value for key, value in outcome.result.items() if key != "look"}
            text = f"{to_json(rest)}\n\n{outcome.result['look']['text']}"
        for it in outcome.result.get("notSent", ()) if text is not None else ():
            invocation.err(
                one_line(f"Not sent: {it['method']} {it['url']}. {it['message']}") + "\n"
            )
        # Apart from the page's text, which could otherwise pass for it.
        for words in outcome.result.get("fromPerson", ()) if text is not None else ():
            invocation.err(f"From the person: {one_line(words)}\n")
        if text is None:
            pretty = invocation.has_switch("--pretty")
            text = to_json(outcome.result, pretty=True) if pretty else outcome.json
        invocation.out(text if text.endswith("\n") else text + "\n")


def _passphrase(invocation: Invocation) -> str | None:
    at_keyboard = invocation.is_terminal(0) and not invocation.terminal.json
    if at_keyboard or invocation.has_switch("--passphrase-stdin"):
        return invocation.do_task("prompt", "Passphrase: ", b"").decode(errors="replace")
    return None


def run_action(invocation: Invocation, parsed: Parsed, hub: Hub) -> int:
    assert parsed.command
    printer = _Printer(invocation, parsed)
    caller = Caller(
        source="cli",
        cwd=invocation.cwd,
        env=invocation.env,
        do_task=invocation.do_task,
        notify=printer.notice,
        expect=invocation.expect,
        sending=invocation.sending,
        passphrase=lambda: _passphrase(invocation),
        as_text=step_as_text,
        cancellation=invocation.cancellation,
    )
    try:
        options = options_from(parsed.options)
        printer.result(gate.run(hub, caller, parsed.command.name, parsed.params, options))
    finally:
        printer.clear_progress()
    if parsed.command.name in ("connect", "launch"):
        _mention_update(invocation, hub.folder)
    return 0


def _mention_update(invocation: Invocation, folder: Path) -> None:
    if invocation.is_terminal(1) and invocation.is_terminal(2) and not invocation.terminal.json:
        from lsearch_tui.core.updates import notice

        if text := notice(folder, invocation.env):
            invocation.err(printable(text).rstrip() + "\n")
