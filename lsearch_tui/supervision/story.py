"""Journal entries in plain words, for receipts and the workbench. It imports next to nothing."""

from lsearch_tui.storage.entries import Decision, Entry, Send

# Outcomes that mean "no" from the person or their rules, and not a fault.
REFUSALS = {
    "action_denied": "refused",
    "action_approval_timeout": "not answered in time",
    "approval_unavailable": "nobody could be asked",
    "site_blocked": "site is blocked",
    "tab_not_allowed": "not its tab",
    "read_only": "read-only mode",
    "paused": "held by the pause",
    "limit_reached": "daily limit reached",
    "supervisor_only": "only the person may",
    "secret_origin_mismatch": "secret is for another site",
    "secret_in_page": "page holds a secret",
}
_OUTCOMES = REFUSALS | {
    "ok": "done",
    "running": "under way",
    "timeout": "took too long",
    "usage_error": "asked wrongly",
    "invalid_argument": "asked wrongly",
    "url_error": "not an address",
    "json_error": "malformed data",
    "io_error": "file trouble",
    "internal_error": "fault in lsearch",
    "protocol_error": "did not load",
    "javascript_error": "script or request failed",
    "target_not_found": "tab is gone",
    "stale_ref": "page had changed",
    "approval_stale": "page had changed",
    "approval_not_found": "already answered",
    "element_ambiguous": "several matched",
    "action_had_no_effect": "had no effect",
    "send_failed": "not delivered",
    "browser_not_configured": "no browser chosen",
    "browser_approval_timeout": "Chrome's dialog not answered",
    "browser_approval_denied": "refused in Chrome",
}
_WHERE = {
    "workbench": "in the workbench",
    "cli": "from a command line",
    "mcp": "in the agent's MCP client",
    "python": "by a script",
}


def outcome_words(entry: Entry) -> str:
    outcome = entry["outcome"]
    return _OUTCOMES.get(outcome) or outcome.removeprefix("element_").replace("_", " ")


def decision_words(decision: Decision) -> str:
    answer, by, standing = decision["answer"], decision["by"], decision["standing"]
    if by == "standing":
        return f"allowed in advance: {standing}"
    if by is None:
        unanswered = {"waiting": "waiting for an answer", "unanswered": "not answered in time"}
        return unanswered.get(answer, "withdrawn before an answer")
    also = f", and for 30 minutes {standing}" if standing else ""
    reason = f": “{decision['reason']}”" if decision["reason"] else ""
    return f"{answer} {_WHERE[by]}{also}{reason}"


def send_words(send: Send) -> str:
    address = send["url"].partition("://")[2] or send["url"]
    return f"{send['method']} {address}" + (f" ×{send['times']}" if send["times"] > 1 else "")


def fate_words(send: Send) -> str:
    fate, status = send["fate"], send["status"]
    if fate == "sent" and status:
        return f"sent, {'but the site answered' if status >= 400 else 'answered'} {status}"
    return {
        "sent": "sent",
        "waiting": "held for an answer",
        "refused": "refused, so not sent",
        "unanswered": "not answered, so not sent",
        "stopped": "stopped, so not sent",
        "failed": "not known to have arrived",
    }[fate]
