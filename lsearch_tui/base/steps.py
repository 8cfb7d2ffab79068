"""A batch's text as lists of words. The thin command uses this, so it imports little."""

import json
import shlex

from lsearch_tui.base.files import decode

MAX_BATCH_BYTES = 1_000_000
MAX_STEPS = 1000
_PROGRAMS = ("lsearch", "local-search", "local-browser", "localsearch")
_FORMS = "Write a command a line, or a JSON list of command lines or of lists of words."


def _refusal(code: str, message: str, hint: str | None = _FORMS) -> Exception:
    from lsearch_tui.base.errors import LsearchError

    return LsearchError(code, message, hint)


def _split(line: str, where: str) -> list[str]:
    try:
        # Only a whole line can be a comment, since `click #save` is a step.
        return [] if line.lstrip().startswith("#") else shlex.split(line)
    except ValueError as error:
        raise _refusal("invalid_argument", f"{where} of the batch: {error}.") from None


def _from_json(step: object, where: str) -> list[str]:
    if isinstance(step, str):
        return _split(step, where)
    if isinstance(step, list) and step and all(type(word) in (str, int) for word in step):
        return [str(word) for word in step]
    raise _refusal("invalid_argument", f"{where} of the batch is not a command.")


def parse_steps(data: bytes) -> list[list[str]]:
    if len(data) > MAX_BATCH_BYTES:
        raise _refusal("too_large", f"A batch may have {MAX_BATCH_BYTES:,} bytes at most.", None)
    try:
        text = decode(data)
        listed = json.loads(text) if text.lstrip().startswith("[") else None
    except UnicodeDecodeError:
        raise _refusal("invalid_argument", "The batch is not UTF-8 text.") from None
    except (ValueError, RecursionError) as error:
        raise _refusal("json_error", f"The batch is not valid JSON: {error}.") from None
    if listed is None:
        steps = [_split(line, f"Line {n}") for n, line in enumerate(text.split("\n"), 1)]
    else:
        steps = [_from_json(step, f"Step {n}") for n, step in enumerate(listed, 1)]
    steps = [step[1:] if step[0] in _PROGRAMS else step for step in steps if step]
    if len(steps) > MAX_STEPS:
        raise _refusal("too_large", f"A batch may have {MAX_STEPS:,} steps at most.", None)
    return steps
