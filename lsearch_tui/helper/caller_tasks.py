"""What the caller's own process does for the helper, so that its sandbox and display apply.

It touches only paths that its own arguments or batch named. The thin command uses this
module, so anything beyond writing a file is imported when needed.
"""

import os
import sys

from lsearch_tui.base.files import write_whole
from lsearch_tui.helper.environment import is_terminal

MAX_READ_BYTES = 100 * 1024 * 1024
_BOM = b"\xef\xbb\xbf"  # Windows PowerShell may put one before what it pipes.


def _failure(code: str, message: str) -> Exception:
    from lsearch_tui.base.errors import LsearchError

    return LsearchError(code, message)


def _values(words: list[str]) -> set[str]:
    return {*words, *(word.partition("=")[2] for word in words if word.startswith("--"))}


class CallerTasks:
    def __init__(self, named: list[str], cwd: str = "", *, has_stdin: bool = True) -> None:
        self._named, self._batch = _values(named), b""
        self._cwd, self._has_stdin = cwd, has_stdin

    def perform(self, name: str, argument: str, data: bytes) -> bytes:
        try:
            if name == "write":
                write_whole(self._path(argument), data)
                return b""
            if name == "read":
                return self._read(argument)
            if name == "read-steps":
                return self.name_steps(self._read(argument))
        except (OSError, ValueError) as error:
            verb, reason = name.partition("-")[0], getattr(error, "strerror", None) or error
            raise _failure("io_error", f"Cannot {verb} {argument!r}: {reason}.") from None
        if name == "confirm":
            from lsearch_tui.helper.terminal import confirmed

            return b"yes" * (self._has_stdin and confirmed(argument))
        if name == "prompt":
            return self._prompt(argument, twice=bool(data))
        from lsearch_tui.core.connecting.managed import start_for_caller

        return start_for_caller(argument)

    def _path(self, path: str) -> str:
        if not path or not (path in self._named or self._batch_names(path)):
            raise PermissionError("the command did not name it")
        return os.path.join(self._cwd, os.path.expanduser(path))

    def _read(self, path: str) -> bytes:
        if path == "-" and self._has_stdin and sys.stdin:
            data = sys.stdin.buffer.read(MAX_READ_BYTES + 1)
        else:
            with open(self._path(path), "rb") as stream:
                data = stream.read(MAX_READ_BYTES + 1)
        if len(data) > MAX_READ_BYTES:
            raise _failure("too_large", f"{path!r} is larger than {MAX_READ_BYTES >> 20} MiB.")
        return data

    def name_steps(self, batch: bytes) -> bytes:
        """A batch's steps name paths just as the command's own arguments do."""
        self._batch = batch
        return batch

    def _batch_names(self, path: str) -> bool:
        if os.fsencode(path) in self._batch.split():  # This spares importing a parser.
            return True
        from lsearch_tui.base.steps import parse_steps

        return path in _values([word for step in parse_steps(self._batch) for word in step])

    def _prompt(self, prompt: str, *, twice: bool) -> bytes:
        if not self._has_stdin or not sys.stdin:
            return b""
        if not is_terminal(0):
            return sys.stdin.buffer.readline(65536).removeprefix(_BOM).rstrip(b"\r\n")
        import getpass

        try:
            typed = getpass.getpass(prompt)
            if twice and getpass.getpass("Again: ") != typed:
                raise _failure("invalid_argument", "The two did not match.")
            return typed.encode(errors="replace")
        except EOFError:
            return b""
