"""A request in words that a person understands, with nothing secret in them."""

import os
import re
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.credential_names import is_card_number
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.redact import REDACTED, hide_credentials, without_userinfo
from lsearch_tui.base.text import one_line, printable, well_formed
from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.caller import MAX_WHY_CHARS
from lsearch_tui.catalogue.declarations import Command
from lsearch_tui.catalogue.params import Parameter
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.supervision.secrets import Vault

MAX_COMMAND_CHARS, MAX_STEP_CHARS = 2000, 20_000
_CUT_VALUE_CHARS, _CUT_LIST_ITEMS = 200, 10
_SOME_TAB = "ID-OF-THE-TAB"
_REF = re.compile(r"\W*e[0-9]+\b")
_IN_WORDS = re.compile(r"""[\w -]*["'“]""")
_PLAIN_ENDPOINT = re.compile(r"(\w+://)?[\w.:\[\]-]+/?")


class Wording:
    """It grows more exact as the action learns what its parameters stand for."""

    def __init__(self, request: ActionRequest, vault: Vault) -> None:
        self._request, self._vault = request, vault
        self._subjects: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._rows: dict[str, str] = {}
        self._aims: dict[str, str | None] = {}  # each element in words, where it has some
        self._disclosed: set[str] = set()
        self._page_url: str | None = None

    def touched(self, parameter: str, role: str, name: str = "") -> None:
        """Say which element, tab or other thing a parameter turned out to mean."""
        self._subjects[parameter] = f'{role} "{name}"' if name else role
        self._names[parameter] = name

    def aimed(self, parameter: str, row: str, words: str | None) -> None:
        """Where an element stands, and the words that would find it again."""
        self._rows[parameter], self._aims[parameter] = row, words

    def disclose(self, parameter: str) -> None:
        """A private parameter turned out to be no secret, so it may be shown."""
        texts: list[str] = []
        map_strings(self._request.params.get(parameter), texts.append)
        if not any(map(is_card_number, texts)):  # One is a secret wherever it is put.
            self._disclosed.add(parameter)

    def happens_on(self, url: str) -> None:
        self._page_url = url

    @property
    def subjects(self) -> str:
        return " → ".join(self._subjects.values())

    def summary(self, page_url: str | None) -> str:
        action = self._request.action
        template = action.says(self._request.params) if callable(action.says) else action.says
        if template is None:
            positionals = (f"{{{p.name}}}" for p in action.parameters if p.positional)
            template = " ".join([action.name, *positionals])
        used = (p for p in action.parameters if f"{{{p.name}}}" in template)
        text = " ".join(template.format_map({p.name: self._in_words(p) for p in used}).split())
        on_a_site = page_url and page_url.startswith("http") and not self._request.destination
        return f"{text} on {urls.site_of(page_url or '')}" if on_a_site else text

    @property
    def why(self) -> str | None:
        """An agent may repeat there what it types."""
        words = hide_credentials(self._without_private(self._request.options.why or ""))
        return self._brief(words, MAX_WHY_CHARS) or None

    def _without_private(self, text: str) -> str:
        request = self._request
        hidden = [p for p in request.action.parameters if p.name not in self._disclosed]
        values: list[str] = []
        map_strings([request.params[p.name] for p in hidden if p.spec.private], values.append)
        for value in values:
            text = text.replace(value, "…") if len(value) > 1 else text
        return text

    def payload(self) -> str | None:
        """For an approval card: all that would be typed, sent or run, in full."""
        lines = []
        for parameter in self._request.action.parameters:
            value, spec = self._request.params[parameter.name], parameter.spec
            if value in (None, parameter.default) or spec.element or spec.url or spec.tab:
                continue
            if parameter.name in self._disclosed:
                value = map_strings(value, hide_credentials)
            elif spec.private:
                value = map_strings(value, spec.on_card) if spec.on_card else REDACTED
            text = "\n".join(value) if isinstance(value, list) else str(value)
            flagged = parameter.flag if value is True else f"{parameter.flag} {text}"
            lines.append(text if parameter.positional else flagged)
        return printable("\n".join(lines)) or None

    def _recordable(self, parameter: Parameter, room: int = MAX_COMMAND_CHARS) -> Any:
        value, spec = self._request.params[parameter.name], parameter.spec
        if value and spec.url:
            return without_userinfo(value)
        if value and spec.whole:
            return hide_credentials(value)
        if not value or not spec.private:
            return value
        if parameter.name in self._disclosed:
            return map_strings(value, lambda it: hide_credentials(it[: 2 * room]))
        if spec.outline:
            return spec.outline(value[:MAX_COMMAND_CHARS])
        return map_strings(value, lambda _: REDACTED)

    def _clean(self, text: str) -> str:
        return text and self._vault.for_journal(text)

    def _brief(self, text: str, limit: int) -> str:
        return one_line(self._clean(text), limit)

    def _address(self, url: str) -> str:
        return one_line(re.sub("^https?://", "", self._clean(url)).removesuffix("/"), 80)

    def _in_words(self, parameter: Parameter) -> str:
        if subject := self._subjects.get(parameter.name):
            return self._brief(hide_credentials(subject), 100)
        if (value := self._recordable(parameter)) is None:
            return ""
        if parameter.spec.url:
            return self._address(value)
        if parameter.spec.element and not _IN_WORDS.match(str(value)):
            return "an element"  # A ref or a selector tells a person nothing. The command has it.
        room = MAX_COMMAND_CHARS if parameter.spec.whole else 80
        text = self._brief(", ".join(value) if parameter.many else str(value), room)
        return f'"{text}"' if parameter.name in self._disclosed and text != REDACTED else text

    def _recordable_params(self, room: int) -> tuple[dict[str, Any], bool]:
        """With whether nothing had to be left out."""
        request = self._request
        parameters = [p for p in request.action.parameters if not p.spec.prompted]
        params = {p.name: self._recordable(p, room) for p in parameters}
        is_whole = all(params[name] == request.params[name] for name in params)
        for name in (p.name for p in parameters if p.is_path and request.effect.uses_browser):
            params[name] = map_strings(params[name], self._from_anywhere)
        return params, is_whole

    def _step(self) -> str:
        """Refs, tabs' ids and a screenshot's pixels mean nothing the next time."""
        request = self._request
        params, is_whole = self._recordable_params(MAX_STEP_CHARS)
        for p in request.action.parameters:
            if p.spec.element and (given := params[p.name]) is not None:
                aim = self._aims.get(p.name) or given
                params[p.name] = hide_credentials(aim)
                is_whole = is_whole and params[p.name] == aim and not _REF.match(aim)
            elif p.spec.tab and params[p.name]:
                params[p.name] = _SOME_TAB
            elif p.spec.point and params[p.name] is not None:
                is_whole = is_whole and request.params["element"] is not None
        safe = map_strings(params, lambda it: self._safe(it)[:MAX_STEP_CHARS])
        is_whole = is_whole and safe == map_strings(params, str) and not request.named_tab
        options = {"target": _SOME_TAB} if request.options.target else None
        return command_line.render_step(request.action, safe, options, incomplete=not is_whole)

    def _safe(self, text: str) -> str:
        return well_formed(self._clean(text)).replace("\0", "")

    def _command(self) -> str:
        request = self._request
        parameters = request.action.parameters
        params, is_whole = self._recordable_params(MAX_COMMAND_CHARS)
        # No command can name the workbench's session, so none has its work tab or its refs.
        if request.caller.is_person and self._page_url and not request.options.session:
            by_ref = any(p.spec.element and _REF.match(str(params[p.name])) for p in parameters)
            is_whole = is_whole and bool(request.named_tab) and not by_ref
        return self._rendered(request.action, params, is_whole=is_whole)

    def _from_anywhere(self, path: str) -> str:
        return path if path[:1] in ("", "~", "-") else os.path.join(self._request.caller.cwd, path)

    def _rendered(self, action: Command, params: dict[str, Any], *, is_whole: bool = True) -> str:
        """Values are cleaned and cut before they are quoted, so neither can undo a quote."""
        options = vars(self._request.options) | {"why": None}
        if options["cdp"] and not _PLAIN_ENDPOINT.fullmatch(options["cdp"]):
            options["cdp"] = REDACTED
        given = [params, options]
        safe = map_strings(given, self._safe)
        is_whole = is_whole and safe == map_strings(given, str) and REDACTED not in str(safe)
        line = command_line.render(action, *safe, incomplete=not is_whole)
        if len(line) <= MAX_COMMAND_CHARS:
            return line
        params, options = map_strings(safe, lambda it: one_line(it, _CUT_VALUE_CHARS))
        params = {k: v[:_CUT_LIST_ITEMS] if isinstance(v, list) else v for k, v in params.items()}
        return command_line.render(action, params, options, incomplete=True)
