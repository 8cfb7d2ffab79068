"""Whether there is a newer release, according to the place that this copy was installed from."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from lsearch_tui import __version__
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.text import one_line

NOTICE_SECONDS = 2.0
NOTICE_EVERY_SECONDS = 24 * 3600


class Update(TypedDict):
    package: str
    source: str
    current: str
    latest: str
    available: bool
    install_command: str | None


def check(env: Mapping[str, str], deadline: Deadline) -> Update:
    """Every failure is `update_check_failed`: not knowing is never reported as being current."""
    from packaging.version import Version

    from lsearch_tui.core.updates import origin

    try:
        found = origin.newest_release(env, deadline)
    except LsearchError as error:
        deadline.check_cancelled()
        raise LsearchError("update_check_failed", redact_urls(error.message)) from None
    available = found.version > Version(__version__)
    return {
        "package": origin.PACKAGE,
        "source": found.source,
        "current": __version__,
        "latest": str(found.version),
        "available": available,
        "install_command": found.install_command if available else None,
    }


def _remembered(path: Path) -> Mapping[str, object] | None:
    with suppress(OSError, ValueError, TypeError, KeyError):
        saved = json.loads(path.read_bytes())
        is_fresh = 0 <= time.time() - saved["checkedAt"] < NOTICE_EVERY_SECONDS
        if is_fresh and saved["current"] == __version__:
            return dict(saved)
    return None


def notice(config_folder: Path, env: Mapping[str, str]) -> str | None:
    """A line for a person at a terminal, if a newer release is known. It asks once a day."""
    if "LOCAL_SEARCH_NO_UPDATE_CHECK" in env or "CI" in env:
        return None
    path = config_folder / "update-check.json"
    if (known := _remembered(path)) is None:
        known = {"current": __version__}
        with suppress(LsearchError):  # A failure is remembered too, so it costs no time again.
            known = check(env, Deadline(NOTICE_SECONDS))
        with suppress(OSError):
            record = {**known, "version": 1, "checkedAt": time.time()}
            write_whole(path, json.dumps(record).encode(), private=True)
    if not known.get("available"):
        return None
    return one_line(
        f"lsearch {known.get('latest')} is available; this is {__version__}. "
        f"To update: {known.get('install_command')}"
    )
