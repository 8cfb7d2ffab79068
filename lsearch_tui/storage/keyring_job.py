"""One use of the system keyring, in a process of its own: JSON in on stdin, lines of JSON out.

The last line is the answer. One before it warns that the keyring may ask the person something.
A backend may hang, print, or drop a write, and none of that may touch the helper.
"""

import json
import sys
from contextlib import redirect_stdout
from typing import Any

_WITH_DIALOGS = ("macOS", "SecretService", "kwallet", "libsecret")
_WINDOWS_CHARS = 1280  # A credential holds 2,560 bytes of UTF-16.


class Unfit(Exception):
    """Its message is ours, and so safe to show."""


def _say(**line: object) -> None:
    print(json.dumps(line), file=sys.__stdout__, flush=True)


def _perform(verb: str, service: str, key: str, value: str) -> dict[str, object]:
    import keyring

    backend: Any = keyring.get_keyring()
    backend = next(iter(getattr(backend, "backends", ())), backend)
    kind = type(backend).__module__.removeprefix("keyring.backends.")
    if kind.startswith("keyrings.alt"):
        raise Unfit("it would keep the value in an ordinary file")
    if kind == "Windows" and len(value) > _WINDOWS_CHARS:
        return {"limit": _WINDOWS_CHARS}
    if kind in _WITH_DIALOGS:
        _say(mayAsk=True)
    if verb == "set":
        backend.set_password(service, key, value)
    stored: str | None = backend.get_password(service, key)
    if verb == "set" and stored != value:
        raise Unfit("it did not keep the value")
    if verb == "delete" and stored is not None:
        backend.delete_password(service, key)
    return {"stored": stored}


def main() -> None:
    try:
        with redirect_stdout(sys.stderr):
            _say(**_perform(*json.load(sys.stdin)))
    except Exception as error:  # Only the type, since a backend's message could quote the value.
        _say(fault=str(error) if isinstance(error, Unfit) else type(error).__name__)


if __name__ == "__main__":
    main()
