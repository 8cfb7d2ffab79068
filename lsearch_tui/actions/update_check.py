"""Looking for a newer release."""

from typing import TypedDict

from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.core import updates
from lsearch_tui.core.call import Call


class UpdateResult(TypedDict):
    update: updates.Update


@action("update-check", effect=Effect.INSPECTS)
def update_check(call: Call) -> UpdateResult:
    """Ask the place that this copy came from for a newer release. Nothing is installed.

    That is a git URL's tags, a checkout's remote, or a package index. An index counts only if it
    holds this very release, so another project of the same name is never recommended.
    """
    return {"update": updates.check(call.caller.env, call.deadline)}
