"""One use of the system keyring, in a process of its own: JSON in on stdin, JSON out.

A backend may hang, print, or drop a write, and none of that may touch the helper.
"""

import json
import sys
from contextlib import redirect_stdout
from typing import Any


class Unfit(Exception):
    """Its message is ours, and so safe to show."""


def _perform(verb: str, service: str, key: str, value: str) -> str | None:
    import keyring

    backend: Any = keyring.get_keyring()
    backend = next(iter(getattr(backend, "backends", ())), backend)
    if type(backend).__module__.startswith("keyrings.alt"):
        raise Unfit("it would keep the value in an ordinary file")
    if verb == "set":
        backend.set_password(service, key, value)
    stored: str | None = backend.get_password(service, key)
    if verb == "set" and stored != value:
        raise Unfit("it did not keep the value")
    if verb == "delete" and stored is not None:
        backend.delete_password(service, key)
    return stored


def main() -> None:
    try:
        with redirect_stdout(sys.stderr):
            reply = {"stored": _perform(*json.load(sys.stdin))}
    except Exception as error:  # Only the type, since a backend's message could quote the value.
        reply = {"fault": str(error) if isinstance(error, Unfit) else type(error).__name__}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
