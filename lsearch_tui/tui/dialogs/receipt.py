"""A job's receipt, to read and to save."""

import json
import os
import re
import time
from typing import Any, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.tui import document
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.details import Output
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.threads import in_thread

_FORMATS = {".html": "html", ".md": "markdown", ".json": "json", ".txt": "batch"}


async def _fetch(app: BaseApp, session: str | None, form: str) -> str:
    reply = await app.call("receipt", {"format": form}, {"session": session})
    result = cast("dict[str, Any]", reply)
    return json.dumps(result["receipt"], indent=2) if form == "json" else str(result["text"])


class ReceiptDialog(Output):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "save", "save")]

    def __init__(self, session: str | None, text: str, prepared: document.TextDocument) -> None:
        super().__init__("Receipt", text, prepared)
        self._session = session

    async def _write(self, answers: Answers) -> str:
        path = os.path.abspath(os.path.expanduser(answers["file"].strip()))
        if not (form := _FORMATS.get(os.path.splitext(path)[1].lower())):
            raise LsearchError("usage_error", f"End the name in {', '.join(_FORMATS)}.", " ")
        if os.path.lexists(path):
            raise LsearchError("usage_error", "That file exists.", "Choose another name.")
        text = await _fetch(self.app, self._session, form)
        try:
            write_whole(path, text.encode(), private=True)
        except (OSError, ValueError) as error:
            message = f"It could not be saved: {getattr(error, 'strerror', error)}."
            raise LsearchError("usage_error", message, "Choose another place.") from None
        return path

    @work
    async def action_save(self) -> None:
        whose = re.sub(r"\W+", "-", self._session or "all")
        name = f"receipt-{whose}-{time.strftime('%Y%m%d-%H%M%S')}.html"
        kinds = ".html, .md or .json, or .txt for steps that do the job again"
        form = Form("Save the receipt", [FormField("file", "File", kinds, name)], self._write)
        if path := await form.ask():
            self.app.tell(f"Saved {path}")


async def show_receipt(app: BaseApp, session: str | None) -> None:
    """Of one agent, or with none of them all."""
    with app.reporting_errors(), app.keys.held():
        text = await _fetch(app, session, "markdown")
        prepared = await in_thread(lambda: document.from_markdown(text))
        await ReceiptDialog(session, text, prepared).ask()
