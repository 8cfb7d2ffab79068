"""A batch's text as lists of words. The thin command uses this, so it imports little."""

import json
import re

from lsearch_tui.base.files import decode

MAX_BATCH_BYTES = 1_000_000
MAX_STEPS = 1000
_PROGRAMS = ("lsearch", "local-search", "local-browser", "localsearch")
_FORMS = "Write a command a line, or a JSON list of command lines or of lists of words."
_BACKSLASHES = "Put the word in single quotes, which keep every backslash."
_PIECE = re.compile(
    r"""(?P<gap>[ \t\r\n]+) | \$'(?P<coded>(?:[^'\\]|\\.)*)' | '(?P<single>[^']*)'
    | "\$\(printf\ '(?P<printed>(?:\\[0-7]{3})+)'\)"  # how the journal writes a control character
    | "(?P<double>(?:[^"\\]|\\.)*)" | (?<!:)\\(?P<escaped>[ \t]) | \\(?P<quote>['"])
    | (?P<bare>[^ \t\r\n'"\\$]+|\$(?!'))""",
    re.VERBOSE | re.DOTALL,
)
_CODE = re.compile(
    rb"\\(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}|[0-7]{1,3}|.)", re.DOTALL
)
_LETTERS = dict(zip(b"abefnrtv\\'\"", b"\a\b\x1b\f\n\r\t\v\\'\"", strict=True))


def _refusal(code: str, message: str, hint: str | None = _FORMS) -> Exception:
    from lsearch_tui.base.errors import LsearchError

    return LsearchError(code, message, hint)


def _decoded(found: re.Match[bytes]) -> bytes:
    code = found[1]
    if code.isdigit():
        return bytes([int(code, 8)])
    if len(code) == 1:
        return bytes([_LETTERS[code[0]]])
    number = int(code[1:], 16)
    return bytes([number]) if code.startswith(b"x") else chr(number).encode()


def _unquoted(kind: str | None, text: str) -> str | None:
    """None where a backslash may have been meant as itself, or means nothing."""
    if kind in ("coded", "printed"):
        try:
            return _CODE.sub(_decoded, text.encode()).decode()
        except (KeyError, ValueError, OverflowError):
            return None
    if kind != "double":
        return text
    escaped = set(re.findall(r"(?s)\\(.)", text))
    # In "\\host\share", a shell would keep the lone one and halve the pair.
    is_mixed = "\\" in escaped and escaped - set('\\"')
    return None if is_mixed else re.sub(r'\\([\\"])', r"\1", text)


def _split(line: str, where: str) -> list[str]:
    """As a shell does, but refusing a backslash that it would drop. `shlex` is quadratic."""
    if line.lstrip().startswith("#"):  # Only a whole line, since `click #save` is a step.
        return []
    words: list[list[str]] = [[]]
    at = 0
    while at < len(line):
        piece = _PIECE.match(line, at)
        if not piece and line[at] != "\\":
            raise _refusal("invalid_argument", f"{where} of the batch: No closing quotation.")
        text = piece and _unquoted(piece.lastgroup, piece[piece.lastgroup or 0])
        if not piece or text is None:
            message = f"{where} of the batch has a backslash that would be lost."
            raise _refusal("invalid_argument", message, _BACKSLASHES)
        if piece.lastgroup == "gap":
            words.append([])
        else:
            words[-1].append(text)
        at = piece.end()
    return ["".join(word) for word in words if word]


def _from_json(step: object, where: str) -> list[str]:
    if isinstance(step, str):
        return _split(step, where)
    if isinstance(step, list) and step and all(type(word) in (str, int) for word in step):
        return [str(word) for word in step]
    raise _refusal("invalid_argument", f"{where} of the batch is not a command.")


def _unfenced(text: str) -> str:
    """Without the Markdown fence that a model may have put around it. Lines keep their numbers."""
    fenced = re.fullmatch(r"(?s)(\s*)```\w*(\r?\n.*\n)```\s*", text)
    return fenced[1] + fenced[2] if fenced else text


def parse_steps(data: bytes) -> list[list[str]]:
    if len(data) > MAX_BATCH_BYTES:
        raise _refusal("too_large", f"A batch may have {MAX_BATCH_BYTES:,} bytes at most.", None)
    try:
        text = _unfenced(decode(data))
        listed = json.loads(text) if text.lstrip().startswith("[") else None
    except UnicodeDecodeError:
        raise _refusal("invalid_argument", "The batch is not UTF-8 text.") from None
    except (ValueError, RecursionError) as error:
        message = f"The batch is not valid JSON: {error}."
        if isinstance(error, json.JSONDecodeError) and text.startswith(
            ("//", "/*", "#"), error.pos
        ):
            raise _refusal("json_error", message, "Remove that comment: JSON has none.") from None
        raise _refusal("json_error", message) from None
    if listed is None:
        steps = [_split(line, f"Line {n}") for n, line in enumerate(text.split("\n"), 1)]
    else:
        steps = [_from_json(step, f"Step {n}") for n, step in enumerate(listed, 1)]
    steps = [step[1:] if step[0] in _PROGRAMS else step for step in steps if step]
    if len(steps) > MAX_STEPS:
        raise _refusal("too_large", f"A batch may have {MAX_STEPS:,} steps at most.", None)
    return steps
