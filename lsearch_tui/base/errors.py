"""The one error family. A code is stable; its message and hint are for reading."""

from typing import Any

from lsearch_tui.base.cutting import shortened

# Each code with its usual next step, which a face with no shell may replace by code. Any other hint
# reaches every face as it is, so it names a bare `action` or `parameter`, never a command line.
# A hint never names a command that loosens supervision.
HINTS = {
    "usage_error": "Run `lsearch --help` for the commands and their flags.",
    "invalid_argument": "Correct the argument and try again; `lsearch help COMMAND` explains it.",
    "url_error": "Give a full http(s) address, such as https://example.com/.",
    "json_error": "Correct the malformed data and try again.",
    "io_error": "Check the path, its permissions and the free disk space.",
    "too_large": "Ask for less at a time.",
    "unsupported": "Use another command or browser for this.",
    "timeout": "Try again, or allow longer with --timeout MS.",
    "cancelled": "Check the page before repeating the command: it may have been partly done.",
    "internal_error": "This is a fault in lsearch. Please report it, with the command.",
    "browser_not_configured": "Ask the person to choose a browser in the workbench.",
    "browser_disconnected": "Ask the person to reconnect the browser.",
    "browser_approval_timeout": "Ask the person to try again and answer Chrome's dialog.",
    "browser_approval_denied": "The person refused in Chrome. Do not ask again unless they say so.",
    "browser_connection_failed": (
        "Check that the browser is running, with remote debugging switched on at "
        "chrome://inspect/#remote-debugging."
    ),
    "browser_busy": "Wait for the other command to finish, then try again.",
    "browser_not_found": "Start the browser with remote debugging on, and check the address.",
    "browser_start_failed": "Fix what the browser reported, then try again.",
    "http_error": "Check that the address is a browser's debugging endpoint.",
    "websocket_error": "Check that the address is a browser's debugging endpoint.",
    "protocol_error": "Check the address or the arguments, then try again.",
    "helper_unreachable": (
        "If this runs in a sandbox, ask the person to let it reach lsearch's socket."
    ),
    "helper_version_mismatch": "Ask the person to reconnect, which starts the current version.",
    "target_not_found": "Run `lsearch tabs list` for the open tabs.",
    "page_crashed": "Open the page again; that tab's work is lost.",
    "javascript_error": "Correct the script or the request and try again.",
    "dialog_open": "Answer it with `lsearch dialog accept` or `lsearch dialog dismiss`.",
    "no_dialog": "Nothing needs answering; go on with the next step.",
    "element_not_found": "Take a `look` and use one of its refs.",
    "stale_ref": "Take a `look` again and use the new ref.",
    "element_ambiguous": "Use one of the listed refs, or a narrower selector.",
    "element_not_visible": "Open whatever holds it, then look again.",
    "element_disabled": "Complete whatever enables it, then try again.",
    "element_unstable": "Wait for it to stop moving, then try again.",
    "element_covered": "Close what covers it, then try again.",
    "element_not_editable": "Choose a text field or an editable region.",
    "element_not_focused": "Something else holds the focus. Look again to see what.",
    "element_unsuitable": "Choose an element of the right kind.",
    "option_not_found": "Use one of the listed options.",
    "text_not_found": "Give the words exactly as the element has them.",
    "text_not_kept": "Fill that field with what it accepts, or go on with what it holds.",
    "nothing_copied": "Click the page's Copy button, and read before leaving the page.",
    "action_had_no_effect": "The page ignored or undid it. Look again to see why.",
    "download_failed": "Check that the element starts a download.",
    "section_not_found": "Run `lsearch read --outline` for the page's headings.",
    "site_blocked": "The person has ruled this site out. Go on without it, or tell them.",
    "tab_not_allowed": "Work in a tab of your own, or ask the person for this one.",
    "read_only": "The person allows reading only. Tell them what you wanted to change.",
    "paused": "The person has paused agents. Wait, then try again.",
    "action_denied": "The person refused. Do not try it another way; ask them how to go on.",
    "action_approval_timeout": "Ask the person to open `lsearch` in a terminal, and tell you when.",
    "send_failed": "Look at the page, and tell the person that it was not sent.",
    "approval_unavailable": "Ask the person to open the lsearch workbench, and tell you when.",
    "approval_pending": "Ask the person to open `lsearch` in a terminal. Only `notSent` has this.",
    "still_waiting": "Send the same call again, unchanged: it waits on, and repeats no step.",
    "not_run": "See how the earlier call ended, and send this one again if it is still needed.",
    "approval_stale": "Nothing was done. Look again and ask again.",
    "approval_not_found": "It was already answered, or its caller left.",
    "supervisor_only": "Only the person can do this. Ask them.",
    "limit_reached": "Stop for today, or tell the person that the limit was reached.",
    "session_not_found": "Run `lsearch sessions list` for the sessions.",
    "profile_not_found": "Run `lsearch profile list` for the profiles.",
    "secret_not_found": "Run `lsearch secrets list`, or ask the person to store it.",
    "secret_origin_mismatch": "This secret belongs to another site. Do not enter it here.",
    "secret_in_page": "Submit the form or leave the page first.",
    "keyring_unavailable": "Unlock or install a system keyring. Nothing is stored without one.",
    "update_check_failed": "Carry on; the check is only advice.",
}


class LsearchError(Exception):
    """A failure with a stable `code`, a `message`, and the next step in `hint`."""

    def __init__(
        self,
        code: str,
        message: str,
        hint: str | None = None,
        details: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(code, message, hint, details)
        self.code = code
        self.message = message
        self.hint = hint or HINTS[code]
        self.details = details or {}

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        return {**self.details, "code": self.code, "message": self.message, "hint": self.hint}

    @classmethod
    def from_json(cls, error: dict[str, Any]) -> "LsearchError":
        error = shortened(error)  # Each error that is reported is made anew here.
        details = {k: v for k, v in error.items() if k not in ("code", "message", "hint")}
        return cls(error["code"], error["message"], error["hint"], details)


def config_error(message: str) -> LsearchError:
    """A stored file that cannot be used. Local-Search's code for that is `json_error`."""
    return LsearchError("json_error", message, "Correct or move that file. It was left as it is.")
