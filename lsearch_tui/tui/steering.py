"""What the person can do about one agent."""

from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.text import MUTED, Span


async def tell(app: BaseApp, name: str) -> None:
    async def send(answers: Answers) -> object:
        return await app.call("tell", {"name": name, "text": answers["text"]})

    text = [[app.state.who(name), Span(" gets this once, with its next result.", MUTED)]]
    await Form("Tell the agent", [FormField("text", "Message")], send, text).ask()


async def decline_handoff(app: BaseApp) -> None:
    """The one that has waited longest."""
    handoff = app.state.handoffs[0]

    async def send(answers: Answers) -> object:
        params = {"name": handoff["session"], "reason": answers["reason"].strip() or None}
        return await app.call("handoff decline", params)

    asks = [app.state.who(handoff["session"]), Span(f" on {handoff['site']}: ", MUTED)]
    field = FormField("reason", "Why", placeholder="For the agent (optional)")
    await Form("Decline", [field], send, [[*asks, Span(handoff["message"])]]).ask()
