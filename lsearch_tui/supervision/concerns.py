"""Reasons to ask the person, which commands and pages' requests have in common."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lsearch_tui.base import acting_links, urls
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.base.text import one_line
from lsearch_tui.page.signing_in import may_hold_a_login
from lsearch_tui.supervision.private_index import Carried
from lsearch_tui.supervision.private_text import PrivateText
from lsearch_tui.supervision.tasks import Tasks

ANY_ENGINE = "a search engine"
_OF_AN_ACCOUNT = re.compile(
    r"(log|sign)[_-]?(out|off)|unsub|opt-?out|account|admin|user|profile|setting|cart|basket|order"
    r"|message|mail|/[\w-]*\d[\w-]*(/|$)|^https?://[^/]+/delete[^/]*/?$",
    re.IGNORECASE,
)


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
    words = f"This takes text from {sites}, where you seem signed in, to {to}: {shown}."
    return [Concern(words, lambda: private.allow(carried, to))]


def address_acts(private: PrivateText, url: str, cookies: str = "") -> bool:
    if url in private.acting_links:
        return True
    if not url.startswith("http") or acting_links.is_article(url):
        return False
    if owner_of(url) in private.sites:
        return acting_links.address_acts(url)
    # With no login known, it takes a cookie, or an address that says what it means.
    may_act = (
        acting_links.is_specific(url) or _OF_AN_ACCOUNT.search(url) or may_hold_a_login(cookies)
    )
    return (
        bool(may_act) and not acting_links.is_documentation(url) and acting_links.address_acts(url)
    )
