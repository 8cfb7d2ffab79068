"""Getting a document out of the browser, for the actions that read one."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated, Any

from lsearch_tui.base.cutting import short_address
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Frame, Page, Response, is_error_page
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import file_documents
from lsearch_tui.core.call import Call
from lsearch_tui.page import gathering
from lsearch_tui.page.targets import locate
from lsearch_tui.reading.model import MARKDOWN_TYPES, Source

MAX_FRAMES = 25
_REQUEST_SECONDS = 2.5
_EXTRAS_SHARE = 0.2  # of the time left, for each frame and for the site's markdown
_SCROLLING_SHARE = 0.7
_MOST_INTERRUPTIONS = 6  # by dialogs, and by redirects from scripts
_TEXT_OR_VALUE = re.compile(r'(?<=>)[^<]+|(?<==")[^"]+(?="[ />])')
_MEDIA = re.compile("image/|video/|audio/")
_USERINFO_IN_LINK = re.compile(r'( (?:href|src)="\w+://)[^/?#"]*@')

Facts = dict[str, Any]  # what reading.js captures
Url = Annotated[str | None, Param("The page to open; without it, the work tab's", url=True)]
WaitFor = Annotated[str | None, Param("First wait for an element that matches", "CSS")]
Scroll = Annotated[bool, Param("Scroll through the page first, for what it draws only in view")]
NewTab = Annotated[bool, Param("Use a temporary tab, and leave the work tab as it is")]


def effect(call: Call) -> Effect:
    return Effect.NAVIGATES if call.params["url"] or call.params.get("scroll") else Effect.READS


@contextmanager
def tab(call: Call, url: str | None, new_tab: bool) -> Iterator[Page]:
    if new_tab and not url:
        raise LsearchError("usage_error", "--new-tab needs a URL to read.")
    with call.tabs.temporary() if new_tab else call.tabs.work() as page:
        yield page


@dataclass
class DocumentLoader:
    call: Call
    page: Page
    deadline: Deadline
    is_temporary: bool = False
    scrolls: bool = False
    # Where the site's own markdown for the page may be, once `source` has returned.
    markdown_url: str | None = None

    def source(
        self, url: str | None, *, wait_for: str | None = None, within: str | None = None
    ) -> Source:
        """The document at `url`, or else the one in the tab."""
        source = self._source(url, wait_for, within)
        self.call.private.look_at(self.page, source.url)
        return source

    def _source(self, url: str | None, wait_for: str | None, within: str | None) -> Source:
        with self.page.keeping_files() as kept:
            loaded = self.page.navigate(url, self.deadline) if url else None
        if loaded and (loaded.is_download or loaded.mime_type == "application/pdf"):
            return self._file(loaded.url, loaded.mime_type, kept)
        tries = _MOST_INTERRUPTIONS
        while True:
            try:
                source = self._shown(url is not None, wait_for, within)
                break
            except LsearchError as error:
                tries -= 1
                # Nobody else could answer a dialog in a tab that is about to close.
                if tries and error.code == "dialog_open" and self.is_temporary:
                    self.page.answer_dialog(False, None, self.deadline)
                elif not (tries and isinstance(error, DocumentGone)):
                    raise
        if loaded and loaded.url == source.url:
            source.status = loaded.status or source.status
        return source

    def _shown(self, is_fresh: bool, wait_for: str | None, within: str | None) -> Source:
        frame = self.page.main
        if wait_for is not None:
            self._wait_for(wait_for)
        facts = self._capture(frame, self.deadline, ifStatic=True)
        if is_error_page(facts["url"]):
            return self._error_page(is_fresh)
        if "html" not in facts["contentType"] and facts["plainText"] is None:
            return self._file(facts["url"], facts["contentType"])
        is_cut_off = self.page.delivery.is_cut_off
        is_loading = "mayChange" in facts and not (is_cut_off or self._settle(frame, self.deadline))
        awaits_answer = "mayChange" in facts and self.page.has_unanswered_request()
        is_partly_scrolled = self.scrolls and not self._gather(frame, self.deadline)
        if within is not None:
            found = locate(self.page, self.call.session.refs, within, self.deadline)
            frame = found.frame
            options = {"isGathered": self.scrolls}
            self.call.private.look_ahead(self.page)
            facts |= self._scrubbed(
                frame.call("within.serialise", found.hold, options, deadline=self.deadline)
            )
        elif "mayChange" in facts or self.scrolls:
            facts = self._capture(frame, self.deadline)
        self.call.rules.check(facts["url"])
        if facts["url"].startswith("http") and "markup" in facts and not facts["touched"]:
            # An address with a query may be a link that does something: it is requested once.
            may_ask_again = is_fresh and "?" not in facts["url"] and (facts["status"] or 0) < 400
            is_offered = may_ask_again and self.page.delivery.varies_by_accept
            self.markdown_url = facts["alternate"] or (facts["url"] if is_offered else None)
        source = self._with_frames(frame, facts, [MAX_FRAMES])
        source.is_loading, source.is_cut_off = is_loading, self.page.delivery.is_cut_off
        source.is_partly_scrolled |= is_partly_scrolled
        source.awaits_answer = awaits_answer
        source.lost_script = self._lost_script(facts.get("scripts", []))
        return source

    def _gather(self, frame: Frame, deadline: Deadline) -> bool:
        return gathering.gather(self.page, frame, deadline, _SCROLLING_SHARE)

    def _lost_script(self, needed: list[str]) -> str | None:
        """The first of these that failed or is still awaited."""
        with suppress(LsearchError):  # Not every browser tells.
            latest = {one.url: one for one in self.page.requests_of_document()} if needed else {}
            for script in filter(None, map(latest.get, needed)):
                if script.error or script.ms is None or (script.status or 0) >= 400:
                    return short_address(shown_address(script.url.partition("?")[0]))
        return None

    def _error_page(self, is_fresh: bool) -> Source:
        """The browser's own words are not the site's. A status with no body leads here."""
        if not (is_fresh or self.page.delivery.asks_password):
            raise LsearchError("protocol_error", "The tab's page did not load.", "Open it again.")
        return Source(self.page.url, markup="<body/>")

    def _capture(self, frame: Frame, deadline: Deadline, **options: Any) -> Facts:
        options["isGathered"] = self.scrolls and "ifStatic" not in options
        captured = frame.ask_ahead("reading.capture", options)
        if not frame.parent:
            self.call.private.look_ahead(self.page)
        if frame.reveal(deadline, listeners=False):
            captured = frame.ask_ahead("reading.capture", options)
        return self._scrubbed(captured(deadline))

    def _scrubbed(self, facts: Facts) -> Facts:
        """The address stays whole until the result is scrubbed: it tells baselines apart."""
        vault = self.call.hub.vault
        scrubbed = vault.scrub(facts) | ({"url": facts["url"]} if "url" in facts else {})
        if markup := facts.get("markup"):
            if vault.has_secrets or scrubbed["markup"] != markup:
                markup = _TEXT_OR_VALUE.sub(self._scrub_escaped, markup)
            scrubbed["markup"] = _USERINFO_IN_LINK.sub(r"\1", markup)
        return scrubbed

    def _scrub_escaped(self, found: re.Match[str]) -> str:
        """Secrets go before the text is cut or escaped, after which they could not be found."""
        return html.escape(self.call.hub.vault.scrub(html.unescape(found[0])))

    def _wait_for(self, selector: str) -> None:
        limit = self.deadline.remaining() * 1000 - 100
        with self.page.awake(self.deadline):
            if not self.page.main.call("settling.appears", selector, limit, deadline=self.deadline):
                raise LsearchError("timeout", f"Timed out waiting for {one_line(selector, 200)}.")

    def _settle(self, frame: Frame, deadline: Deadline) -> bool:
        """Give a page that runs scripts up to half the time left to finish drawing itself."""
        patience = deadline.within(deadline.remaining() / 2)
        with self.page.awake(deadline), _unless_timed_out():
            requests = patience.within(_REQUEST_SECONDS)
            self.page.wait_for_requests(requests)
            while frame.call("settling.settle", patience.remaining() * 900, deadline=patience):
                if not (requests.remaining() and self.page.wait_for_requests(requests)):
                    return True
        return False

    def _with_frames(self, frame: Frame, facts: Facts, allowance: list[int]) -> Source:
        source = source_of(facts)
        if not facts.get("frames"):
            return source
        children = {one.id: one for one in self.page.frames(self.deadline) if one.parent is frame}
        for one in children.values():
            with suppress(DocumentGone):
                frame.introduce(one, self.deadline)
        for number, name in enumerate(frame.call("readable.frameIds", deadline=self.deadline)):
            child = children.get(name)
            if child is None:
                continue
            source.frames[number] = Source("", has_failed=is_error_page(child.url))
            if self._is_off_limits(child.url):
                continue
            allowance[0] -= 1
            try:
                if allowance[0] < 0:
                    raise LsearchError("too_large", "Too many frames.")
                inner, is_whole = self._in_frame(child)
                source.is_partly_scrolled |= not is_whole
                if is_error_page(inner["url"]):
                    source.frames[number].has_failed = True
                elif self._is_off_limits(inner["url"]) or _MEDIA.match(inner["contentType"]):
                    pass
                elif "markup" in inner or inner["plainText"]:
                    source.frames[number] = read = self._with_frames(child, inner, allowance)
                    source.unread_frames += read.unread_frames
                    source.is_partly_scrolled |= read.is_partly_scrolled
                else:  # The reading gives its address.
                    del source.frames[number]
            except LsearchError:
                self.deadline.check("reading the page's frames")
                source.unread_frames += 1
        return source

    def _in_frame(self, frame: Frame) -> tuple[Facts, bool]:
        """What a frame shows, and whether any scrolling reached its end."""
        patience = self.deadline.within(self.deadline.remaining() * _EXTRAS_SHARE)
        facts = self._capture(frame, patience, ifStatic=True)
        if "mayChange" in facts:
            self._settle(frame, patience)
        scrolls = self.scrolls and "html" in facts["contentType"]
        is_whole = not scrolls or self._gather(frame, patience := self.deadline)
        if "mayChange" in facts or scrolls:
            facts = self._capture(frame, patience)
        return facts, is_whole

    def _is_off_limits(self, url: str) -> bool:
        is_inline = url.startswith(("about:", "data:", "blob:")) or not url
        return not is_inline and bool(self.call.rules.refusal(url))

    def _file(self, url: str, content_type: str, kept: Sequence[Response] = ()) -> Source:
        """A document that the tab does not show as text, fetched with the browser's cookies."""
        return file_documents.source(self.call, self.page, url, content_type, self.deadline, kept)

    def publisher_markdown(self) -> str | None:
        """The site's markdown: a declared alternate, or the page's own address if that varies."""
        url = self.markdown_url
        return self.text_at(url, accept_plain=url != self.page.url) if url else None

    def text_at(self, url: str, *, accept_plain: bool) -> str | None:
        """The markdown at an address of the page's own origin, if it comes quickly."""
        if self.call.rules.refusal(url):
            return None
        types = [*MARKDOWN_TYPES, "text/plain"] if accept_plain else MARKDOWN_TYPES
        patience = self.deadline.within(self.deadline.remaining() * _EXTRAS_SHARE)
        with suppress(DocumentGone), _unless_timed_out():
            limit = patience.remaining() * 1000
            text: str | None = self.page.main.call(
                "reading.fetchText", url, types, limit, deadline=patience
            )
            return self.call.hub.vault.scrub(text)
        return None


@contextmanager
def _unless_timed_out() -> Iterator[None]:
    try:
        yield
    except LsearchError as error:
        if error.code != "timeout":
            raise


def source_of(facts: Facts) -> Source:
    return Source(
        url=facts["url"],
        title=facts["title"]
        or ("" if "markup" in facts else file_documents.path_of(facts["url"]).name),
        content_type=facts["contentType"],
        charset=facts["charset"],
        status=facts["status"],
        markup=facts.get("markup"),
        text=facts["plainText"],
        truncated=facts.get("truncated", False),
        canonical=facts["canonical"],
        meta=facts["meta"],
        json_ld=facts["jsonLd"],
        microdata=facts["microdata"],
    )
