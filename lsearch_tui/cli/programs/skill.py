"""`skill`: the guide for agents that have a shell."""

import os
from pathlib import Path
from typing import Annotated

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.catalogue.params import Param
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program
from lsearch_tui.cli.programs import print_result

GUIDE = Path(__file__).with_name("SKILL.md")


def _install(folder: str, text: str) -> str:
    if not folder:
        raise LsearchError("usage_error", "--install needs a folder.")
    path = Path(os.path.abspath(os.path.expanduser(folder)), GUIDE.name)
    try:
        if path.is_file() and b"name: lsearch" not in path.read_bytes().splitlines()[:5]:
            hint = f"Give a folder of its own, such as {path.parent.parent / 'lsearch'}."
            raise LsearchError("invalid_argument", f"{path} is another skill's.", hint)
        write_whole(path, text.encode())
    except OSError as error:
        raise LsearchError("io_error", f"Cannot write {path}: {error.strerror}.") from None
    return str(path)


@program("skill", group="Set up", example="skill --install .claude/skills/lsearch")
def skill(
    invocation: Invocation,
    *,
    install: Annotated[str | None, Param("Write it to DIR/SKILL.md instead", "DIR")] = None,
) -> int:
    """Print a guide that teaches an agent to use lsearch, as a SKILL.md."""
    text = GUIDE.read_text(encoding="utf-8")
    if install is None and not invocation.terminal.json:
        invocation.out(text)
        return 0
    result = {"skill": text} if install is None else {"path": _install(install, text)}
    print_result(invocation, **result)
    return 0
