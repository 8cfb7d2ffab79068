# Written by scripts/generate. Change the source and run that, rather than editing this.
# mypy: disable-error-code="no-any-return"
"""A typed method for each action."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Unpack

import lsearch_tui.actions.approvals as _approvals
import lsearch_tui.actions.baselines as _baselines
import lsearch_tui.actions.batch as _batch
import lsearch_tui.actions.capture as _capture
import lsearch_tui.actions.cleanup as _cleanup
import lsearch_tui.actions.config as _config
import lsearch_tui.actions.connection as _connection
import lsearch_tui.actions.cookies as _cookies
import lsearch_tui.actions.dialogs as _dialogs
import lsearch_tui.actions.doctor as _doctor
import lsearch_tui.actions.editing as _editing
import lsearch_tui.actions.evaluate as _evaluate
import lsearch_tui.actions.forms as _forms
import lsearch_tui.actions.login as _login
import lsearch_tui.actions.logs as _logs
import lsearch_tui.actions.look as _look
import lsearch_tui.actions.map as _map
import lsearch_tui.actions.navigate as _navigate
import lsearch_tui.actions.page_data as _page_data
import lsearch_tui.actions.pause as _pause
import lsearch_tui.actions.pointing as _pointing
import lsearch_tui.actions.policy as _policy
import lsearch_tui.actions.profiles as _profiles
import lsearch_tui.actions.read as _read
import lsearch_tui.actions.receipt as _receipt
import lsearch_tui.actions.record as _record
import lsearch_tui.actions.records as _records
import lsearch_tui.actions.request as _request
import lsearch_tui.actions.search as _search
import lsearch_tui.actions.secrets as _secrets
import lsearch_tui.actions.sessions as _sessions
import lsearch_tui.actions.snapshot as _snapshot
import lsearch_tui.actions.tabs as _tabs
import lsearch_tui.actions.tasks as _tasks
import lsearch_tui.actions.tell as _tell
import lsearch_tui.actions.transfers as _transfers
import lsearch_tui.actions.update_check as _update_check
import lsearch_tui.actions.viewport as _viewport
import lsearch_tui.actions.wait as _wait
import lsearch_tui.catalogue.declarations as _declarations
import lsearch_tui.core.acting as _acting
import lsearch_tui.page.consequences as _consequences
from lsearch_tui.api.options import CallOptions, StrPath


# fmt: off
class Methods(ABC):
    @abstractmethod
    def _run(self, action: str, arguments: dict[str, Any]) -> Any: ...

    def cleanup(self, *, port: int | None = None, profile: StrPath | None = None,
            kill: bool = False, force: bool = False,
            **options: Unpack[CallOptions]) -> _cleanup.Cleanup:
        """Report on the browser that lsearch started, or close it. Its logins are kept.

        port: Its port, if it was given one
        profile: Its user-data folder
        kill: Close it, and remove stale marker files
        force: With --kill: do not let it save first"""
        return self._run("cleanup", locals())

    def connect(self, endpoint: str | None = None, *, existing: bool = False, managed: bool = False,
            profile: StrPath | None = None, header: str | Sequence[str] = (),
            **options: Unpack[CallOptions]) -> _connection.Connected:
        """Choose a browser, or with no argument reconnect the chosen one.

        For --existing, first switch on chrome://inspect/#remote-debugging. Chrome asks once,
        and the helper then holds the connection. A failure leaves the earlier choice as it
        was.

        endpoint: A debugging port, or an http(s) or ws(s) address
        existing: Your everyday Chrome, which asks for your consent
        managed: A separate profile that keeps its own logins
        profile: The browser's user-data folder
        header: Send this to the endpoint"""
        return self._run("connect", locals())

    def launch(self, *, port: int | None = None, no_port: bool = False,
            profile: StrPath | None = None, browser_path: StrPath | None = None,
            headless: bool = False, url: str = 'about:blank', no_persist: bool = False,
            **options: Unpack[CallOptions]) -> _connection.Launched:
        """Start a browser on a separate profile that keeps its own logins, and choose it.

        Chromium opens no port unless given one, so other users of the machine cannot drive
        it.

        port: Open this debugging port to all local users, from now on; 0 for any
        no_port: Forget the port that --port gave
        profile: Its user-data folder
        browser_path: The browser's executable
        headless: Open no window
        url: The first page
        no_persist: Start it without choosing it"""
        return self._run("launch", locals())

    def disconnect(self, **options: Unpack[CallOptions]) -> _connection.Disconnected:
        """Let the browser go at once, failing whatever runs. It stays open, and chosen."""
        return self._run("disconnect", locals())

    def status(self, **options: Unpack[CallOptions]) -> _connection.StatusResult:
        """Say whether a browser is connected. Starts nothing, and never raises a dialog."""
        return self._run("status", locals())

    def doctor(self, *, engines: bool = False, **options: Unpack[CallOptions]) -> _doctor.Diagnosis:
        """Report the installed browsers, endpoints and choice. Never raises a dialog.

        engines: Also try a search on each engine"""
        return self._run("doctor", locals())

    def login(self, url: str = 'about:blank', **options: Unpack[CallOptions]) -> _login.LoginWindow:
        """Open the separate profile in a window, for you to sign in.

        The profile keeps its logins. It becomes the chosen browser unless you chose another
        kind.

        url: The page to sign in at"""
        return self._run("login", locals())

    def profile_list(self, **options: Unpack[CallOptions]) -> _profiles.Profiles:
        """List the profiles. `everyday`, `agent` and `custom` are built in."""
        return self._run("profile list", locals())

    def profile_create(self, name: str, *, dir: StrPath | None = None, existing: bool = False,
            port: int | None = None, browser_path: StrPath | None = None,
            **options: Unpack[CallOptions]) -> _profiles.CreatedProfile:
        """Add a profile, for the browser that --browser names. Its policy starts open.

        name: The profile's name
        dir: Its user-data folder; else one is made
        existing: --dir is an everyday browser's, reached by consent
        port: Open this debugging port to all local users
        browser_path: The browser's executable"""
        return self._run("profile create", locals())

    def profile_use(self, name: str, **options: Unpack[CallOptions]) -> _profiles.UsedProfile:
        """Connect a profile's browser, starting it if need be, and apply its policy.

        name: The profile's name"""
        return self._run("profile use", locals())

    def profile_remove(self, name: str, *, delete_data: bool = False,
            **options: Unpack[CallOptions]) -> _profiles.RemovedProfile:
        """Remove a profile and its policy. Its folder stays, with its logins.

        name: The profile's name
        delete_data: Also delete its folder, with its logins"""
        return self._run("profile remove", locals())

    def search(self, query: str, *, engine: str | None = None, merge: bool = False,
            limit: int | None = None, pages: int | None = None, lang: str | None = None,
            region: str | None = None,
            freshness: Literal["day", "week", "month", "year"] | None = None,
            safesearch: Literal["off", "moderate", "strict"] | None = None, site: str | None = None,
            filetype: str | None = None, retry: int = 0, snippet_chars: int = 120,
            compact: bool = False, details: bool = False, ads: bool = False,
            with_content: bool = False, content_chars: int = 2000, focus: str | None = None,
            cache_ttl: int = 300, no_cache: bool = False, new_tab: bool = False,
            format: Literal["auto", "json", "table"] = 'auto',
            **options: Unpack[CallOptions]) -> _search.Searched:
        """Search the web, with one engine, a chain of them, or several merged.

        A captcha or consent wall gives blocked:true and a hint. meta says which engines were
        passed over, and which filters an engine lacks.

        query: What to search for
        engine: google (the default), bing, brave, duckduckgo, baidu or a custom engine;
            several, with commas, are tried in turn; all merges every one
        merge: Ask the engines at once (all, if none is named) and merge
        limit: Most results: 10, or with --pages all
        pages: Read up to this many pages
        lang: Language, such as en or zh-Hans
        region: Country, such as US
        freshness: Only pages this recent
        safesearch: Filter adult pages
        site: Only this site
        filetype: Only this kind of file, such as pdf
        retry: Retries after a network error, with back-off
        snippet_chars: Cut each snippet to this length
        compact: Only rank, title and url
        details: Add https, publishedAt, kind and urlResolved
        ads: Include ads, marked isAd
        with_content: Also read each result's page
        content_chars: Cut each page's text to this length
        focus: Read only the passages about this (implies --with-content)
        cache_ttl: Reuse an answer up to this old
        no_cache: Neither read nor write the cache
        new_tab: Search in a new background tab, which stays open
        format: auto is a table on a terminal"""
        return self._run("search", locals())

    def engines(self, **options: Unpack[CallOptions]) -> _search.Engines:
        """List the search engines, and the filters that each supports."""
        return self._run("engines", locals())

    def baselines_list(self, *, format: Literal["markdown", "text"] | None = None,
            **options: Unpack[CallOptions]) -> _baselines.BaselineList:
        """List the pages that `read --diff` remembers for this session.

        format: Only those read in this format"""
        return self._run("baselines list", locals())

    def baselines_show(self, url: str, *, format: Literal["markdown", "text"] | None = None,
            **options: Unpack[CallOptions]) -> _baselines.Baseline:
        """Show the text that the next `read --diff` of a page will be compared with.

        url: The page
        format: Only those read in this format"""
        return self._run("baselines show", locals())

    def map(self, url: str, *, depth: int = 1, limit: int = 100, ignore_robots: bool = False,
            **options: Unpack[CallOptions]) -> _map.SiteMap:
        """List a site's pages and their links, breadth first, within one origin.

        A page that fails carries its own error. When time runs out, the pages so far are
        returned.

        url: The page to start from
        depth: How many links deep to go; 0 is the start page alone
        limit: Most pages to visit
        ignore_robots: Also visit what robots.txt disallows"""
        return self._run("map", locals())

    def data(self, url: str | None = None, *, schema: str | None = None,
            max_tokens: int | None = None, scroll: bool = False, wait_for: str | None = None,
            new_tab: bool = False, **options: Unpack[CallOptions]) -> _page_data.DataResult:
        """Get a page's tables, JSON-LD, meta tags and headings.

        url: The page to open; without it, the work tab's
        schema: A shape to fill, given back with the page's text
        max_tokens: Give at most this many tokens, of 4 characters
        scroll: Scroll through the page first, for what it draws only in view
        wait_for: First wait for an element that matches
        new_tab: Use a temporary tab, and leave the work tab as it is"""
        return self._run("data", locals())

    def links(self, url: str | None = None, *, same_origin: bool = False, match: str | None = None,
            limit: int = 1000, wait_for: str | None = None, new_tab: bool = False,
            **options: Unpack[CallOptions]) -> _page_data.Links:
        """List a page's links, and the site's /llms.txt if it has one.

        url: The page to open; without it, the work tab's
        same_origin: Only links within the page's origin
        match: Only links with this in text or address
        limit: The most links to give
        wait_for: First wait for an element that matches
        new_tab: Use a temporary tab, and leave the work tab as it is"""
        return self._run("links", locals())

    def extract(self, selector: str, *, field: str | Sequence[str], limit: int = 100,
            **options: Unpack[CallOptions]) -> _page_data.Records:
        """Turn repeated elements into records.

        A source is `text` (what is visible), `html`, `href` or `src` (made absolute), or
        `@attribute`. A field that matches nothing is null.

        selector: A CSS selector; each match gives one record
        field: NAME=SOURCE or NAME=SELECTOR=>SOURCE
        limit: The most records to give"""
        return self._run("extract", locals())

    def read(self, url: str | None = None, *,
            format: Literal["markdown", "text", "json"] | None = None, focus: str | None = None,
            max_tokens: int | None = None, outline: bool = False, section: str | None = None,
            max_chars: int | None = None, offset: int = 0, full: bool = False,
            within: str | None = None, scroll: bool = False, no_links: bool = False,
            images: bool = False, diff: bool = False, elements: bool = False, fence: bool = False,
            fields: str | Sequence[str] | None = None, no_text: bool = False,
            wait_for: str | None = None, new_tab: bool = False,
            **options: Unpack[CallOptions]) -> _read.Read:
        """Read a page, or a PDF, Office or text file, as markdown or text.

        It gives what a person can see of the page's content, without navigation and banners.
        For a long page, use --focus with --max-tokens, or --outline and then --section.

        url: The page to open; without it, the work tab's
        format: How to give the page; on the command line, markdown unless --json is given
        focus: Give only the sections that best match this
        max_tokens: Give at most this many tokens, of 4 characters
        outline: Give only the headings, with each section's size
        section: Give only this section
        max_chars: Cut the text at this length
        offset: Begin at this character, as `nextOffset` gives it
        full: Read the whole page, with its navigation
        within: Read only this element
        scroll: Scroll through the page first, for what it draws only in view
        no_links: Leave out the addresses of links
        images: Keep images in the markdown
        diff: Give only what changed since the last --diff read
        elements: Add the interactive elements, with refs
        fence: Wrap the content in <untrusted-page-content>
        fields: Fields to find, with commas between: title, author, published_at, price,
            currency, rating, rating_max, reviews_count
        no_text: Leave out the text, headings and links
        wait_for: First wait for an element that matches
        new_tab: Use a temporary tab, and leave the work tab as it is"""
        return self._run("read", locals())

    def fetch(self, url: str, *, extract: str | Sequence[str] | None = None, no_text: bool = False,
            max_chars: int = 20000, offset: int = 0, wait_selector: str | None = None,
            format: Literal["markdown", "text", "json"] | None = None, focus: str | None = None,
            max_tokens: int | None = None, new_tab: bool = False,
            **options: Unpack[CallOptions]) -> _read.Read:
        """Read a page and its fields, with the flags and keys of the tool worbrow.

        url: The page to read
        extract: Fields to find, with commas between: title, author, published_at, price,
            currency, rating, rating_max, reviews_count
        no_text: Leave out the text, headings and links
        max_chars: Cut the text at this length
        offset: Begin at this character, as `nextOffset` gives it
        wait_selector: First wait for an element that matches
        format: How to give the page; on the command line, markdown unless --json is given
        focus: Give only the sections that best match this
        max_tokens: Give at most this many tokens, of 4 characters
        new_tab: Use a temporary tab, and leave the work tab as it is"""
        return self._run("fetch", locals())

    def request(self, url: str, *, method: str = 'GET', header: str | Sequence[str] = (),
            body: str | None = None, **options: Unpack[CallOptions]) -> _request.RequestResult:
        """Make an HTTP request with the browser's cookies. Any status is a result.

        url: The address to request
        method: The HTTP method
        header: A header to send
        body: The body to send"""
        return self._run("request", locals())

    def batch(self, file: StrPath = '-', *, steps: str | None = None,
            **options: Unpack[CallOptions]) -> _batch.Steps:
        """Run commands in order, stopping at the first failure.

        Give one command a line (# begins a comment), or a JSON list of lines or of lists of
        words. Quote as in a shell; a word with backslashes needs single quotes. Each step has
        its own --timeout and --format. On a failure, `error.steps` reports the steps so far.

        file: The steps; - is stdin
        steps: The steps themselves"""
        return self._run("batch", locals())

    def dialog_accept(self, text: str | None = None, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_dialogs.Answer]:
        """Answer the open dialog with OK.

        text: The answer to a prompt; else its default
        look: Add a `look` at the page that results"""
        return self._run("dialog accept", locals())

    def dialog_dismiss(self, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_dialogs.Answer]:
        """Answer the open dialog with Cancel.

        look: Add a `look` at the page that results"""
        return self._run("dialog dismiss", locals())

    def select_text(self, element: str, text: str, *, occurrence: int | None = None,
            look: bool = False, **options: Unpack[CallOptions]) -> _acting.Acted[_editing.Selected]:
        """Select some words of a field, an editor or the page, to replace or format them.

        element: A ref, words such as `button "Save"`, or a CSS selector
        text: The words, as the element has them
        occurrence: Which, if they are there several times
        look: Add a `look` at the page that results"""
        return self._run("select-text", locals())

    def insert(self, value: str, *, element: str | None = None, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_forms.TextResult]:
        """Put text at the caret, or in place of the selection, and keep the rest as it is.

        value: The text; '' deletes the selection
        element: Focus this element first
        look: Add a `look` at the page that results"""
        return self._run("insert", locals())

    def clipboard_read(self, **options: Unpack[CallOptions]) -> _declarations.Done[_editing.Copied]:
        """Show the text that your own click or key last copied on this page.

        The system's clipboard is never read, so what the person copied stays theirs."""
        return self._run("clipboard read", locals())

    def eval(self, expression: str, *, element: str | None = None,
            **options: Unpack[CallOptions]) -> _evaluate.Evaluated:
        """Run JavaScript in the page and give its value.

        A promise is awaited. Several statements that use `await` give their value with
        `return`. With --element, a function is called with the element. What the page's
        password, card and one-time-code fields hold is hidden in the value.

        expression: JavaScript to run
        element: Run in this element's frame, with it as `element`"""
        return self._run("eval", locals())

    def fill(self, element: str, value: str | None = None, *, secret: str | None = None,
            look: bool = False, **options: Unpack[CallOptions]) -> _acting.Acted[_forms.TextResult]:
        """Replace the text of a field or an editor, or set a slider, and read it back.

        Text that the page drops or cuts is an error. A password is never given back.

        element: A ref, words such as `button "Save"`, or a CSS selector
        value: The text; '' empties the field
        secret: Enter this stored secret instead
        look: Add a `look` at the page that results"""
        return self._run("fill", locals())

    def type(self, element: str, value: str, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_forms.TextResult]:
        """Add text to a field key by key, for pages that listen to each key.

        element: A ref, words such as `button "Save"`, or a CSS selector
        value: The text to add
        look: Add a `look` at the page that results"""
        return self._run("type", locals())

    def press(self, key: str, *, element: str | None = None, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_consequences.Consequences]:
        """Press a key, in the focused element or the one given.

        key: A key or a chord: Enter, ArrowDown, ControlOrMeta+a
        element: Focus this element first
        look: Add a `look` at the page that results"""
        return self._run("press", locals())

    def select(self, element: str, value: str | Sequence[str], *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_forms.SelectResult]:
        """Choose the options of a <select>, a combobox or a listbox.

        element: A ref, words such as `button "Save"`, or a CSS selector
        value: An option's value or label; several for a multiple select
        look: Add a `look` at the page that results"""
        return self._run("select", locals())

    def check(self, element: str, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_forms.ToggleResult]:
        """Turn on a checkbox, radio button or switch, unless it is on already.

        element: A ref, words such as `button "Save"`, or a CSS selector
        look: Add a `look` at the page that results"""
        return self._run("check", locals())

    def uncheck(self, element: str, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_forms.ToggleResult]:
        """Turn off a checkbox or switch, unless it is off already.

        element: A ref, words such as `button "Save"`, or a CSS selector
        look: Add a `look` at the page that results"""
        return self._run("uncheck", locals())

    def look(self, *, max_tokens: int | None = None, within: str | None = None,
            match: str | None = None, offset: int | None = None, elements: bool = False,
            **options: Unpack[CallOptions]) -> _look.Looked:
        """Show the page's text and controls in reading order, each control with a ref such as
        @e3.

        What is on screen comes first, and alerts are never cut. It prints text unless --json
        is given.

        max_tokens: Tokens of 4 characters; else 2,000, or a fuller screen
        within: Only what is inside this element
        match: Only the lines around this text
        offset: From this character on, not from the screen
        elements: Add each control as `snapshot` gives it"""
        return self._run("look", locals())

    def open(self, url: str, *, new_tab: bool = False, look: bool = False,
            **options: Unpack[CallOptions]) -> _navigate.Opened:
        """Load a page in the work tab.

        An HTTP error is a page like any other, so check `status`. This also frees a tab that
        has crashed or is stuck, and dismisses the dialog of the page that it leaves.

        url: The page to load
        new_tab: Use a new background tab; the work tab stays
        look: Add a `look` at the page that results"""
        return self._run("open", locals())

    def back(self, *, look: bool = False, **options: Unpack[CallOptions]) -> _navigate.Arrived:
        """Go back one page, if there is one.

        look: Add a `look` at the page that results"""
        return self._run("back", locals())

    def forward(self, *, look: bool = False, **options: Unpack[CallOptions]) -> _navigate.Arrived:
        """Go forward one page, if there is one.

        look: Add a `look` at the page that results"""
        return self._run("forward", locals())

    def reload(self, *, look: bool = False, **options: Unpack[CallOptions]) -> _navigate.Arrived:
        """Load the page again. A form that led to it is never sent again.

        look: Add a `look` at the page that results"""
        return self._run("reload", locals())

    def click(self, element: str | None = None, *, at: str | None = None, double: bool = False,
            right: bool = False, button: Literal["left", "middle", "right"] = 'left',
            modifiers: str | Sequence[str] | None = None, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_pointing.ClickResult]:
        """Click an element, once it is visible, enabled, still and not covered.

        The result tells of a navigation, new tab, dialog or download that followed.

        element: A ref, words such as `button "Save"`, or a CSS selector
        at: A point of EL, from its top left; with no EL, of the last screenshot
        double: Click twice
        right: The same as --button right
        button: The mouse button
        modifiers: Keys to hold, such as Shift or Control+Alt
        look: Add a `look` at the page that results"""
        return self._run("click", locals())

    def hover(self, element: str | None = None, *, at: str | None = None, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_pointing.HoverResult]:
        """Move the pointer onto an element, and leave it there.

        element: A ref, words such as `button "Save"`, or a CSS selector
        at: A point of EL, from its top left; with no EL, of the last screenshot
        look: Add a `look` at the page that results"""
        return self._run("hover", locals())

    def drag(self, element: str | None = None, destination: str | None = None, *,
            at: str | None = None, by: str | None = None, path: str | None = None,
            look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_pointing.DragResult]:
        """Drag an element onto another, by some pixels, or along a path.

        In a list or on a board the item takes the other's place, and `ended` says where it
        is. A drop that the page refuses is an error.

        element: A ref, words such as `button "Save"`, or a CSS selector
        destination: Where to drop it
        at: A point of EL, from its top left; with no EL, of the last screenshot
        by: How far to the right and down, in pixels
        path: Points to pass through, counted as for --at
        look: Add a `look` at the page that results"""
        return self._run("drag", locals())

    def scroll(self, direction: Literal["up", "down", "left", "right"] = 'down', amount: int = 600,
            *, element: str | None = None, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_pointing.ScrollResult]:
        """Scroll the page, or one of its panes.

        `x` and `y` are the window's offset, `element` is the pane's, and `moved` is how far
        it went.

        direction: Which way
        amount: How far, in pixels
        element: Scroll this element, or the pane that it is in
        look: Add a `look` at the page that results"""
        return self._run("scroll", locals())

    def snapshot(self, *, all: bool = False, limit: int = 250, within: str | None = None,
            match: str | None = None, diff: bool = False, format: Literal["json", "text"] = 'json',
            **options: Unpack[CallOptions]) -> _snapshot.Snapshot:
        """List what can be clicked, filled or dragged, each with a ref such as @e3.

        Frames and shadow roots are included. An element keeps its ref for as long as it is
        there and means the same; after that the ref gives `stale_ref`, and never another
        element.

        all: Add headings, landmarks and whatever has a role
        limit: The most elements to list
        within: List only what is inside this element
        match: List only what mentions this text
        diff: List only what changed since the last snapshot
        format: text is a short line for each"""
        return self._run("snapshot", locals())

    def upload(self, element: str, files: StrPath | Sequence[StrPath], *, look: bool = False,
            **options: Unpack[CallOptions]) -> _acting.Acted[_transfers.UploadResult]:
        """Give files to a file input, or to the button that asks for them.

        element: A ref, words such as `button "Save"`, or a CSS selector
        files: The files to give
        look: Add a `look` at the page that results"""
        return self._run("upload", locals())

    def download(self, element: str, path: StrPath, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _transfers.Downloaded:
        """Click an element and save the download that it starts.

        element: A ref, words such as `button "Save"`, or a CSS selector
        path: Where to save the file
        look: Add a `look` at the page that results"""
        return self._run("download", locals())

    def viewport(self, size: str | None = None, *, device: str | None = None, dark: bool = False,
            **options: Unpack[CallOptions]) -> _declarations.Done[_viewport.Viewport]:
        """Show the work tab as another screen would, or with no arguments measure it.

        It changes neither the window nor any other tab, and each use replaces the one before.
        A site sees a device's user agent from the next page that is loaded.

        size: WIDTHxHEIGHT in CSS pixels, or `reset`
        device: One of phone, tablet, iphone, iphone se, ipad, pixel, laptop, desktop
        dark: Prefer dark colours"""
        return self._run("viewport", locals())

    def wait(self, *, selector: str | None = None, text: str | None = None, url: str | None = None,
            ms: int | None = None, visible: bool = False, gone: bool = False, quiet: bool = False,
            look: bool = False, **options: Unpack[CallOptions]) -> _wait.Waited:
        """Wait for an element, some text, an address, a time or quiet. Give exactly one of them.

        Frames and shadow roots are searched too. Actions wait for their own element without
        this.

        selector: Until this is in the page
        text: Until this text is visible
        url: Until the address contains this
        ms: For this many milliseconds
        visible: With --selector: it must also be visible
        gone: Until the condition no longer holds
        quiet: Until the page has finished its work; gives the changes
        look: Add a `look` at the page that results"""
        return self._run("wait", locals())

    def cookies_list(self, *, url: str | None = None, show_values: bool = False,
            **options: Unpack[CallOptions]) -> _cookies.Cookies:
        """List a page's cookies.

        url: Whose cookies; else the current page's
        show_values: Show the values, which can sign anyone in"""
        return self._run("cookies list", locals())

    def cookies_set(self, name: str, value: str, *, url: str,
            **options: Unpack[CallOptions]) -> _declarations.Done[dict[str, bool]]:
        """Set a cookie. One that is there keeps its attributes, and only its value changes.

        name: The cookie's name
        value: Its value
        url: A page that the cookie is for"""
        return self._run("cookies set", locals())

    def cookies_delete(self, name: str, *, url: str,
            **options: Unpack[CallOptions]) -> _cookies.Deleted:
        """Delete a cookie. `deleted` counts those of that name that the page had.

        name: The cookie's name
        url: A page that the cookie is for"""
        return self._run("cookies delete", locals())

    def sessions_list(self, **options: Unpack[CallOptions]) -> _sessions.SessionList:
        """List the sessions. Naming one with --session is enough to start it."""
        return self._run("sessions list", locals())

    def sessions_new(self, name: str, *, isolated: bool = False,
            **options: Unpack[CallOptions]) -> _sessions.NewSession:
        """Start a session, which has its own tab and refs.

        name: The session's name
        isolated: Give it empty cookies and storage, which go with it"""
        return self._run("sessions new", locals())

    def sessions_close(self, name: str, **options: Unpack[CallOptions]) -> _sessions.ClosedSession:
        """Close a session and the tabs that it opened.

        name: The session's name"""
        return self._run("sessions close", locals())

    def sessions_pause(self, name: str, **options: Unpack[CallOptions]) -> _sessions.PausedSession:
        """Hold one agent's commands, as `pause` holds them all.

        name: The agent's session"""
        return self._run("sessions pause", locals())

    def sessions_resume(self, name: str, **options: Unpack[CallOptions]) -> _sessions.PausedSession:
        """Let an agent that was paused by name go on.

        name: The agent's session"""
        return self._run("sessions resume", locals())

    def tabs_list(self, **options: Unpack[CallOptions]) -> _tabs.Tabs:
        """List the open tabs. `current` is the work tab."""
        return self._run("tabs list", locals())

    def tabs_new(self, url: str | None = None, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _tabs.NewTab:
        """Open a tab in the background. The work tab stays what it was.

        url: The page to load in it
        look: Add a `look` at the page that results"""
        return self._run("tabs new", locals())

    def tabs_use(self, id: str, *, look: bool = False,
            **options: Unpack[CallOptions]) -> _tabs.UsedTab:
        """Make a tab the work tab.

        id: The tab's targetId
        look: Add a `look` at the page that results"""
        return self._run("tabs use", locals())

    def tabs_focus(self, id: str, **options: Unpack[CallOptions]) -> _tabs.ChosenTab:
        """Bring a tab to the front, for the person to see.

        id: The tab's targetId"""
        return self._run("tabs focus", locals())

    def tabs_close(self, id: str | None = None,
            **options: Unpack[CallOptions]) -> _declarations.Done[_tabs.Success]:
        """Close a tab.

        A page that asks before it is left gives `dialog_open`, and `dialog accept` then
        closes it.

        id: The tab's targetId; else the work tab"""
        return self._run("tabs close", locals())

    def tabs_grant(self, id: str, **options: Unpack[CallOptions]) -> _tabs.ChosenTab:
        """Let agents use one of your own tabs, whatever `policy tabs` says.

        id: The tab's targetId"""
        return self._run("tabs grant", locals())

    def tabs_revoke(self, id: str, **options: Unpack[CallOptions]) -> _tabs.ChosenTab:
        """Take back a tab that agents were granted or allowed.

        id: The tab's targetId"""
        return self._run("tabs revoke", locals())

    def screenshot(self, path: StrPath | None = None, *, full_page: bool = False,
            element: str | None = None, format: Literal["png", "jpeg"] | None = None,
            quality: int | None = None, base64: bool = False, annotate: bool = False,
            **options: Unpack[CallOptions]) -> _capture.Screenshot:
        """Take a picture of the page, without bringing its tab forward.

        path: The file to write
        full_page: The whole page, not just the viewport
        element: Only this element
        format: The default follows PATH's ending, else png
        quality: JPEG quality
        base64: Give the picture in the result; PATH is optional
        annotate: Outline the elements and draw their refs"""
        return self._run("screenshot", locals())

    def pdf(self, path: StrPath, **options: Unpack[CallOptions]) -> _capture.Saved:
        """Print the page to a PDF. Where the tab shows a PDF, save that document.

        path: The file to write"""
        return self._run("pdf", locals())

    def mhtml(self, path: StrPath, **options: Unpack[CallOptions]) -> _capture.Saved:
        """Save the page, with its images and styles, as one file.

        path: The file to write"""
        return self._run("mhtml", locals())

    def html(self, path: StrPath | None = None, **options: Unpack[CallOptions]) -> _capture.Html:
        """Give the page's HTML as it is now, without any password.

        path: The file to write, else stdout"""
        return self._run("html", locals())

    def console(self, *, level: Literal["debug", "log", "warning", "error"] = 'debug',
            match: str = '', limit: int = 100, show_values: bool = False,
            **options: Unpack[CallOptions]) -> _logs.Console:
        """Show what the work tab has logged, with its uncaught errors.

        level: This level and worse
        match: Only messages that contain this
        limit: Give at most this many, the newest
        show_values: Leave cookies, tokens and passwords in"""
        return self._run("console", locals())

    def network(self, *, match: str = '', method: str = '', body: int | None = None,
            limit: int = 100, show_values: bool = False,
            **options: Unpack[CallOptions]) -> _logs.Network:
        """Show what the work tab has requested, WebSockets too, to debug a page or find its
        data.

        match: Only those with this in the URL or type
        method: Only those of this method, such as POST
        body: One request's headers and bodies
        limit: Give at most this many, the newest
        show_values: Leave cookies, tokens and passwords in"""
        return self._run("network", locals())

    def record(self, url: str, *, har: StrPath, mhtml: StrPath | None = None, duration: int = 2000,
            show_values: bool = False, **options: Unpack[CallOptions]) -> _record.Recorded:
        """Load a page, and save its requests and console messages as HAR.

        url: The page to load in the work tab
        har: The HAR file to write
        mhtml: Also archive the page here
        duration: How long to go on after the load
        show_values: Leave cookies, tokens and passwords in"""
        return self._run("record", locals())

    def approvals_list(self, **options: Unpack[CallOptions]) -> _approvals.ApprovalList:
        """List what is waiting for approval, and what is allowed for the time being."""
        return self._run("approvals list", locals())

    def approvals_allow(self, id: int, *, remember: bool = False,
            **options: Unpack[CallOptions]) -> _approvals.Answered:
        """Allow a waiting action.

        id: The approval's id
        remember: Also allow what its `covers` says, in that session, for 30 minutes"""
        return self._run("approvals allow", locals())

    def approvals_deny(self, id: int, *, reason: str = '',
            **options: Unpack[CallOptions]) -> _approvals.Answered:
        """Refuse a waiting action.

        id: The approval's id
        reason: Told to the agent"""
        return self._run("approvals deny", locals())

    def approvals_revoke(self, id: int | None = None,
            **options: Unpack[CallOptions]) -> _approvals.Revoked:
        """End approvals that were given for 30 minutes.

        id: Which; else all"""
        return self._run("approvals revoke", locals())

    def pause(self, **options: Unpack[CallOptions]) -> _pause.Paused:
        """Hold agents' commands. Each waits for its --timeout, then fails as `paused`."""
        return self._run("pause", locals())

    def resume(self, **options: Unpack[CallOptions]) -> _pause.Paused:
        """Let agents go on."""
        return self._run("resume", locals())

    def handoff(self, message: str, **options: Unpack[CallOptions]) -> _pause.HandedBack:
        """Ask the person to do something in the work tab, and wait until they have.

        The tab comes to the front, and agents are paused until the person hands it back.
        --timeout is ten minutes here; after that, the same command goes on waiting.

        message: What you need them to do"""
        return self._run("handoff", locals())

    def handoff_done(self, **options: Unpack[CallOptions]) -> _pause.Finished:
        """Tell the waiting agent that you have finished."""
        return self._run("handoff done", locals())

    def handoff_decline(self, name: str | None = None, *, reason: str = '',
            **options: Unpack[CallOptions]) -> _pause.Finished:
        """Tell the waiting agent that you will not. It gets `action_denied`.

        name: Whose; else every waiting agent's
        reason: Told to the agent"""
        return self._run("handoff decline", locals())

    def policy_show(self, *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Show the policy in force here.

        profile: That profile's policy, not the active one's"""
        return self._run("policy show", locals())

    def policy_mode(self, mode: Literal["allow", "ask-to-send", "ask", "read-only"], *,
            profile: str | None = None, **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Let agents change things freely, only with approval, or not at all.

        mode: The new mode
        profile: That profile's policy, not the active one's"""
        return self._run("policy mode", locals())

    def policy_tabs(self, which: Literal["all", "own"], *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Let agents use all tabs, or only their own and those you grant.

        which: Which tabs
        profile: That profile's policy, not the active one's"""
        return self._run("policy tabs", locals())

    def policy_block(self, sites: str | Sequence[str], *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Keep agents' tabs from contacting these sites. A block always wins.

        sites: host, *.host, host:port, host:* or host/path
        profile: That profile's policy, not the active one's"""
        return self._run("policy block", locals())

    def policy_allow(self, sites: str | Sequence[str], *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Add to the allow list. Once it has a site, agents may open no others.

        sites: host, *.host, host:port, host:* or host/path
        profile: That profile's policy, not the active one's"""
        return self._run("policy allow", locals())

    def policy_remove(self, sites: str | Sequence[str], *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Take sites off the block and allow lists.

        sites: host, *.host, host:port, host:* or host/path
        profile: That profile's policy, not the active one's"""
        return self._run("policy remove", locals())

    def policy_reset(self, *, profile: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Return the mode, the tabs and the site rules to their defaults.

        profile: That profile's policy, not the active one's"""
        return self._run("policy reset", locals())

    def policy_lock(self, *, passphrase: str | None = None,
            **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Set a passphrase that loosening, approving and a new workbench need from now on.

        It is read from a prompt or from stdin. Later commands ask for it at a terminal, or
        read it with --passphrase-stdin.

        passphrase: The new one"""
        return self._run("policy lock", locals())

    def policy_unlock(self, **options: Unpack[CallOptions]) -> _policy.PolicyResult:
        """Remove the passphrase."""
        return self._run("policy unlock", locals())

    def receipt(self, *, since: str | None = None,
            format: Literal["markdown", "html", "json", "batch"] = 'markdown',
            **options: Unpack[CallOptions]) -> _receipt.ReceiptResult:
        """Tell what agents read, sent and were refused, job by job. --session narrows it.

        since: From this time on: 30m, 2h, 7d, 14:05 or an ISO date
        format: batch gives the steps that do it again"""
        return self._run("receipt", locals())

    def journal(self, *, limit: int = 50, follow: bool = False,
            **options: Unpack[CallOptions]) -> _records.Journal:
        """Show what was done and refused, oldest first. --session narrows it.

        limit: How many of the latest
        follow: Then print each action as it ends, a line each"""
        return self._run("journal", locals())

    def usage(self, **options: Unpack[CallOptions]) -> _records.UsageResult:
        """Count agents' actions and tokens, today and in the last seven days."""
        return self._run("usage", locals())

    def secrets_set(self, name: str, *, origin: str, totp: bool = False, value: str | None = None,
            **options: Unpack[CallOptions]) -> _secrets.OneSecret:
        """Keep a secret, from a prompt or stdin, in the keyring for `fill --secret`.

        name: The secret's name
        origin: The only site that it is typed into
        totp: It is a TOTP key: type the current code
        value: The secret"""
        return self._run("secrets set", locals())

    def secrets_list(self, **options: Unpack[CallOptions]) -> _secrets.SecretList:
        """List the secrets' names and origins."""
        return self._run("secrets list", locals())

    def secrets_delete(self, name: str, **options: Unpack[CallOptions]) -> _secrets.DeletedSecret:
        """Remove a secret from the keyring.

        name: The secret's name"""
        return self._run("secrets delete", locals())

    def task_start(self, words: str, *, site: str | Sequence[str],
            **options: Unpack[CallOptions]) -> _tasks.TaskResult:
        """Ask the person to approve a job, and keep this session to its sites until `task end`.

        Any other site is then a question. The job's words head each of the session's cards.

        words: What you are going to do, for the person
        site: A site that it needs, with its subdomains"""
        return self._run("task start", locals())

    def task_end(self, name: str | None = None,
            **options: Unpack[CallOptions]) -> _tasks.TaskResult:
        """End a session's task. Wherever agents may not loosen the rules, the person is asked.

        name: Whose; else this session's"""
        return self._run("task end", locals())

    def tell(self, name: str, text: str, **options: Unpack[CallOptions]) -> _tell.Told:
        """Tell an agent something. It arrives once, as `fromPerson` in that agent's next result.

        name: The agent's session
        text: What it should know"""
        return self._run("tell", locals())

    def config_get(self, key: str | None = None, **options: Unpack[CallOptions]) -> _config.Values:
        """Show the settings in force here, a project's included.

        key: The setting; else all"""
        return self._run("config get", locals())

    def config_set(self, key: str, value: str, **options: Unpack[CallOptions]) -> _config.Values:
        """Change a setting in config.toml.

        key: The setting
        value: Its value; an empty one unsets it"""
        return self._run("config set", locals())

    def config_path(self, **options: Unpack[CallOptions]) -> _config.Paths:
        """Show where the settings are kept."""
        return self._run("config path", locals())

    def update_check(self, **options: Unpack[CallOptions]) -> _update_check.UpdateResult:
        """Ask the place that this copy came from for a newer release. Nothing is installed.

        That is a git URL's tags, a checkout's remote, or a package index. An index counts
        only if it holds this very release, so another project of the same name is never
        recommended."""
        return self._run("update-check", locals())
