"""The errors that every driver gives in the same words, and the limits behind some of them."""

import re

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Dialog, DocumentGone

MAX_FILE_BYTES = 500_000_000
MAX_PIXELS = 150_000_000
MAX_JPEG_SIDE = 65_500
_CERTIFICATE = re.compile(r"CERT|[cC]ertificate|BadCert|SEC_ERROR|PKIX")
_WHY_UNTRUSTED = (
    ("DATE_INVALID|EXPIRED|NOT_YET_VALID", "is out of date"),
    ("NAME_INVALID|CERT_DOMAIN", "is for another name"),
    ("REVOKED", "has been revoked"),
)


def copy_of(error: LsearchError) -> LsearchError:
    """Raising one exception from many places would pile their tracebacks on it."""
    if isinstance(error, DocumentGone):
        return DocumentGone()
    return LsearchError(error.code, error.message, error.hint, error.details)


def certificate_fault(name: str) -> tuple[str, str] | None:
    """What a browser's name for a failed request says of a certificate, and the next step."""
    if "CLIENT_AUTH" in name:
        return "the site wants a client certificate", "Only the person can give one. Tell them."
    if not _CERTIFICATE.search(name):
        return None
    why = next((it for pattern, it in _WHY_UNTRUSTED if re.search(pattern, name)), "is not trusted")
    return (
        f"the site's certificate {why}",
        "Do not try again, or over http. Tell the person: they can open the address in the "
        "browser, read its warning, and decide whether to trust the site.",
    )


def net_error(url: str, name: str) -> LsearchError:
    fault = certificate_fault(name)
    cause = f"{fault[0]} ({name})" if fault else name
    return LsearchError(
        "protocol_error",
        f"Cannot load {one_line(redact_urls(url), 200)}: {cause}.",
        fault[1] if fault else "Check the address and the network, then try again.",
        {"netError": name},
    )


def overtaken(url: str) -> LsearchError:
    return LsearchError(
        "protocol_error",
        f"The earlier page led the tab elsewhere as {one_line(redact_urls(url), 200)} loaded.",
        "Try again, or use a new tab.",
    )


def dialog_open(dialog: Dialog) -> LsearchError:
    said = repr(one_line(dialog.message, 300))
    if dialog.type == "beforeunload":
        said = "it asks whether to leave, since changes may be lost"
    return LsearchError(
        "dialog_open",
        f"The page shows a dialog ({dialog.type}): {said}.",
        details={"dialog": {"type": dialog.type, "message": dialog.message}},
    )


def would_resend() -> LsearchError:
    return LsearchError(
        "invalid_argument",
        "This page is the answer to a form, which reloading would send again.",
        "Open its address to load it without the form, or submit the form anew.",
    )


def no_such_tab(tab: str) -> LsearchError:
    return LsearchError("target_not_found", f"There is no tab {one_line(tab, 80)}.")


def too_large_a_file() -> LsearchError:
    return LsearchError("too_large", f"The file is over {MAX_FILE_BYTES:,} bytes.")


def check_picture_size(width: int, height: int, jpeg: bool) -> None:
    if width * height > MAX_PIXELS or (jpeg and max(width, height) > MAX_JPEG_SIDE):
        raise LsearchError(
            "too_large",
            f"A picture of {width:,} × {height:,} pixels is too large.",
            "Capture the viewport or one element, or save a PDF.",
        )
