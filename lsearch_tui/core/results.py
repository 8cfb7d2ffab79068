"""What an action returned, made fit to leave the helper."""

from typing import Any

from lsearch_tui.base.cutting import shortened
from lsearch_tui.core.call import Call


def presentable(call: Call, result: dict[str, Any]) -> dict[str, Any]:
    return dict(shortened(call.hub.vault.scrub(result)))
