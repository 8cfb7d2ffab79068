"""Any exception as an error that a caller may see: with a code, no traceback and no secret."""

import logging
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.supervision.secrets import Vault


def reportable(error: Exception, folder: Path, vault: Vault | None = None) -> LsearchError:
    vault = vault or Vault()
    if isinstance(error, LsearchError):
        return LsearchError.from_json({**vault.scrub(error.to_json()), "code": error.code})
    if isinstance(error, OSError):
        return LsearchError("io_error", vault.scrub(str(error)))
    log = _write_down(error, folder, vault)
    return LsearchError("internal_error", f"Unexpected {type(error).__name__}; see {log}.")


def _write_down(error: BaseException, folder: Path, vault: Vault) -> Path:
    log = folder / "last-fault.log"
    with suppress(OSError):
        trace = vault.scrub_record("".join(traceback.format_exception(error)))
        write_whole(log, redact_urls(trace).encode(errors="replace"), private=True)
    return log


def log_background_faults(folder: Path, vault: Vault) -> None:
    """Those of threads, of callbacks and of event handlers have no caller to hear of them."""

    def note(error: BaseException | None) -> None:
        if error:
            _write_down(error, folder, vault)

    class Traces(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.exc_info[1] if record.exc_info else None)

    threading.excepthook = lambda fault: note(fault.exc_value)
    sys.unraisablehook = lambda fault: note(fault.exc_value)
    logging.getLogger().addHandler(Traces())
    logging.getLogger("lsearch_tui").setLevel(logging.DEBUG)
