"""Any exception as an error that a caller may see: with a code, no traceback and no secret."""

import traceback
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.core.supervising.secrets import Vault


def reportable(error: Exception, folder: Path, vault: Vault | None = None) -> LsearchError:
    vault = vault or Vault()
    if isinstance(error, LsearchError):
        return LsearchError.from_json({**vault.scrub(error.to_json()), "code": error.code})
    if isinstance(error, OSError):
        return LsearchError("io_error", vault.scrub(str(error)))
    log = folder / "last-fault.log"
    with suppress(OSError):
        trace = vault.scrub_record("".join(traceback.format_exception(error)))
        write_whole(log, redact_urls(trace).encode(errors="replace"), private=True)
    return LsearchError("internal_error", f"Unexpected {type(error).__name__}; see {log}.")
