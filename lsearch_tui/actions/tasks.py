"""Tasks, which hold a session to the sites that a job needs."""

from dataclasses import replace
from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import unsupported
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.supervision.tasks import Task

MAX_WORDS_CHARS, MAX_SITES = 200, 20


class TaskResult(TypedDict):
    session: str
    task: overview.TaskView | None


def _set(call: Call, session: str, task: Task | None) -> TaskResult:
    call.hub.tasks.set(session, task)
    call.hub.enforce_policy(call.deadline)
    return {"session": session, "task": overview.task_view(task)}


@action(
    "task start",
    effect=Effect.TIGHTENS,
    example="'Order two mugs' --site shop.example",
    says='start the task "{words}"',
    needs_helper=True,
    by_agents=True,
)
def start(
    call: Call,
    words: Annotated[str, Param("What you are going to do, for the person")],
    *,
    site: Annotated[list[str], Param("A site that it needs, with its subdomains", "SITE")],
) -> TaskResult:
    """Ask the person to approve a job, and keep this session to its sites until `task end`.

    Any other site is then a question. The job's words head each of the session's cards.
    """
    task = Task(one_line(words), tuple(dict.fromkeys(map(Site.parse, site))))
    if not task.words:
        raise LsearchError("invalid_argument", "The task has no words.", "Say what it is for.")
    if len(task.words) > MAX_WORDS_CHARS or len(task.sites) > MAX_SITES:
        limits = f"{MAX_WORDS_CHARS} characters and {MAX_SITES} sites"
        raise LsearchError("too_large", f"A task may have {limits} at most.")
    if not call.tabs.link.browser.holds_requests:
        raise unsupported("keep a session to a task's sites", "Chrome and Firefox")
    call.record.open.entry["task"] = task.words
    if not call.caller.is_person:
        question = call.admission.question(f'start the task "{task.words}"', None)
        reason = "Until it ends, any site but these is a question."
        call.admission.ask(replace(question, reason=reason, value="\n".join(map(str, task.sites))))
    return _set(call, call.session.name, task)


@action("task end", effect=Effect.TIGHTENS, says="end the task", by_agents=True)
def end(
    call: Call,
    name: Annotated[str | None, Param("Whose; else this session's", session=True)] = None,
) -> TaskResult:
    """End a session's task. Wherever agents may not loosen the rules, the person is asked."""
    name = name or call.session.name
    if not (task := call.hub.tasks.read().get(name)):
        raise LsearchError("invalid_argument", "That session has no task.", "Nothing needs doing.")
    if not call.caller.is_person and call.hub.supervisor.restricts_loosening:
        question = call.admission.question(f'end the task "{task.words}"', None)
        call.admission.ask(replace(question, reason="Its session may then open any site again."))
    return _set(call, name, None)
