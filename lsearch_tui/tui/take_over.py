"""Acting in an agent's session, which the person does only after saying so."""

from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.picker import Menu, MenuItem
from lsearch_tui.tui.state import PERSON
from lsearch_tui.tui.text import Span


async def offer(app: BaseApp, session: str) -> bool:
    """Whether the person is now acting in that session."""
    if session == PERSON:
        await end(app)
        return True
    options = [MenuItem(True, "Take over, and pause agents"), MenuItem(False, "Take over only")]
    text = [[Span("You would act in the tab of "), app.state.who(session), Span(".")]]
    pausing = await Menu("Take over this session?", options, text=text).ask()
    if pausing and not app.state.paused:
        with app.keys.held():
            app.state.paused_for_take_over = await app.attempt("pause")
    if pausing is not None:
        app.state.acting_as = session
        app.redraw()
    return pausing is not None


async def end(app: BaseApp) -> None:
    """Hand back the session, and the browser if an agent has asked for the person's help."""
    app.state.acting_as, app.state.following = PERSON, True
    app.redraw()
    with app.keys.held():
        if app.state.paused_for_take_over:
            app.state.paused_for_take_over = False
            await app.attempt("resume")
        elif app.state.handoffs:
            await app.attempt("handoff done")
