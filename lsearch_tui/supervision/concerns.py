"""Reasons to ask the person, which commands and pages' requests have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from lsearch_tui.base import acting_links, urls
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.base.text import one_line
from lsearch_tui.supervision.private_text import Carried, PrivateText
from lsearch_tui.supervision.tasks import Tasks

ANY_ENGINE = "a search engine"


@dataclass(frozen=True)
class Concern:
    words: str  # a sentence for the card
    on_allowed: Callable[[], None] = lambda: None


ACTS = Concern("That address seems to delete something, unsubscribe or sign out.")


def outside_task(tasks: Tasks, session: str, url: str) -> list[Concern]:
    if not (task := tasks.last_read.get(session)) or task.covers(url):
        return []
    words = f"{urls.site_of(url)} is outside the task. Allowing adds it until the task ends."
    return [Concern(words, lambda: tasks.add_site(session, url))]


def carrying(private: PrivateText, carried: list[Carried], to: str) -> list[Concern]:
    if not carried:
        return []
    sites = ", ".join(sorted({it.site for it in carried}))
    texts = list(dict.fromkeys(f"“{one_line(it.text, 40)}”" for it in carried))
    shown = ", ".join(texts[:3]) + (" and more" if texts[3:] else "")
    words = f"This takes text from {sites}, where you are signed in, to {to}: {shown}."
    return [Concern(words, lambda: private.allow(carried, to))]


def address_acts(private: PrivateText, url: str) -> bool:
    is_harmless = acting_links.is_documentation(url) and owner_of(url) not in private.sites
    return url.startswith("http") and not is_harmless and acting_links.address_acts(url)
