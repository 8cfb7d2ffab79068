"""Reading a page as text or markdown."""

from dataclasses import replace
from typing import Annotated, Any, Literal, TypedDict

from lsearch_tui.actions.baselines import read_changes
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.base.text import count_tokens, one_line
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import documents
from lsearch_tui.core.call import Call
from lsearch_tui.page import prompts
from lsearch_tui.page.snapshot import take_snapshot
from lsearch_tui.reading import layout, untrusted, worker
from lsearch_tui.reading.model import CHARS_PER_TOKEN, FIELDS, PageContent, ReadOptions

Format = Annotated[
    Literal["markdown", "text", "json"] | None,
    Param("How to give the page; on the command line, markdown unless --json is given"),
]
Focus = Annotated[str | None, Param("Give only the sections that best match this", "QUERY")]
MaxTokens = Annotated[
    int | None,
    Param("Give at most this many tokens, of 4 characters", minimum=1, setting="read.max_tokens"),
]
Offset = Annotated[int, Param("Begin at this character, as `nextOffset` gives it")]
NoText = Annotated[bool, Param("Leave out the text, headings and links")]
_FIELDS_HELP = f"Fields to find, with commas between: {', '.join(FIELDS)}"


class Read(TypedDict):
    page: PageContent


@action(
    "read",
    effect=documents.effect,
    example='example.com --focus "rate limits" --max-tokens 1500',
    says=lambda params: "read {url}" if params["url"] else "read the page",
    followed=True,
)
def read(
    call: Call,
    url: documents.Url = None,
    *,
    format: Format = None,
    focus: Focus = None,
    max_tokens: MaxTokens = None,
    outline: Annotated[bool, Param("Give only the headings, with each section's size")] = False,
    section: Annotated[str | None, Param("Give only this section", "HEADING")] = None,
    max_chars: Annotated[int | None, Param("Cut the text at this length", minimum=1)] = None,
    offset: Offset = 0,
    full: Annotated[bool, Param("Read the whole page, with its navigation")] = False,
    within: Annotated[str | None, Param("Read only this element", "EL", element=True)] = None,
    scroll: documents.Scroll = False,
    no_links: Annotated[bool, Param("Leave out the addresses of links")] = False,
    images: Annotated[bool, Param("Keep images in the markdown")] = False,
    diff: Annotated[bool, Param("Give only what changed since the last --diff read")] = False,
    elements: Annotated[bool, Param("Add the interactive elements, with refs")] = False,
    fence: Annotated[bool, Param("Wrap the content in <untrusted-page-content>")] = False,
    fields: Annotated[list[str] | None, Param(_FIELDS_HELP, "NAMES")] = None,
    no_text: NoText = False,
    wait_for: documents.WaitFor = None,
    new_tab: documents.NewTab = False,
) -> Read:
    """Read a page, or a PDF, Office or text file, as markdown or text.

    It gives what a person can see of the page's content, without navigation and banners. For a
    long page, use --focus with --max-tokens, or --outline and then --section.
    """
    focus = (focus or "").strip() or None
    _refuse_together(focus=focus, outline=outline, diff=diff)
    _refuse_together(focus=focus, offset=offset)
    _refuse_together(elements=elements, new_tab=new_tab)
    options = ReadOptions(
        markdown=format == "markdown",
        full=full or within is not None,
        links=not no_links,
        images=images,
        focus=focus,
        section=section,
        outline=outline,
        offset=offset,
        max_chars=max_chars,
        diff=diff,
        fields=_field_names(fields or []),
    )
    key: Literal["markdown", "text"] = "markdown" if options.markdown else "text"
    worker.warm()
    with documents.tab(call, url, new_tab) as tab:
        reader = documents.DocumentLoader(call, tab, call.deadline, new_tab, scroll)
        source = reader.source(url, wait_for=wait_for, within=within)
        controls = _controls(call, tab) if elements else []
        if max_tokens:
            room = layout.room_for_text(
                max_tokens * CHARS_PER_TOKEN, source, markdown=options.markdown, fence=fence
            )
            controls, used = layout.fitting_controls(controls, room // 3)
            options = replace(options, budget=room - used)
        is_rendering_wanted = options.full or wait_for is not None or no_text or scroll or focus
        if diff:
            # Each way of reading a page has its own baseline, since each gives another text.
            view = (options.full, options.links, images, within, section, *["scroll"] * scroll)
            page = read_changes(call, source, options, f"{key} {view}")
        else:
            if call.settings["read.publisher_markdown"] and not is_rendering_wanted:
                source.publisher_markdown = reader.publisher_markdown()
            page = worker.run("read", source, options, deadline=call.deadline)[0]
        if tab.delivery.asks_password:
            page.setdefault("notes", []).append(prompts.PASSWORD)
    page["finalUrl"] = shown_address(page["finalUrl"])
    if not call.caller.is_person:  # The workbench goes back to a page by this.
        page["url"] = shown_address(page["url"])
    if elements:
        page["elements"] = controls
    if no_text:
        del page[key]
        page.update({"headings": [], "links": [], "tokens": 0, "truncated": False})
        page.pop("omitted", None)
        page.pop("nextOffset", None)
    elif fence:
        page[key] = untrusted.wrap(page[key], shown_address(source.url))
        page["tokens"] = count_tokens(page[key])
    if format == "text" and (remarks := layout.remarks(page, "--")):
        call.announce({"type": "advice", "message": one_line(remarks, 300)})
    return {"page": page}


@action("fetch", effect=documents.effect, example="example.com --extract title", followed=True)
def fetch(
    call: Call,
    url: Annotated[str, Param("The page to read", url=True)],
    *,
    extract: Annotated[list[str] | None, Param(_FIELDS_HELP, "NAMES")] = None,
    no_text: NoText = False,
    max_chars: Annotated[int, Param("Cut the text at this length", minimum=1)] = 20_000,
    offset: Offset = 0,
    wait_selector: documents.WaitFor = None,
    format: Format = None,
    focus: Focus = None,
    max_tokens: MaxTokens = None,
    new_tab: documents.NewTab = False,
) -> Read:
    """Read a page and its fields, with the flags and keys of the tool worbrow."""
    return read(
        call,
        url,
        fields=extract,
        no_text=no_text,
        max_chars=max_chars,
        offset=offset,
        wait_for=wait_selector,
        format=format,
        focus=focus,
        max_tokens=max_tokens,
        new_tab=new_tab,
    )


def read_in(
    call: Call,
    page: Page,
    url: str,
    *,
    focus: str | None = None,
    max_chars: int | None = None,
    deadline: Deadline | None = None,
) -> PageContent:
    """Read a URL as text in a temporary tab. Safe to call from several threads."""
    deadline = deadline or call.deadline
    worker.warm()
    source = documents.DocumentLoader(call, page, deadline, is_temporary=True).source(url)
    options = ReadOptions(focus=focus, max_chars=max_chars)
    found: PageContent = worker.run("read", source, options, deadline=deadline)[0]
    return found


def _controls(call: Call, tab: Page) -> list[dict[str, Any]]:
    found = take_snapshot(
        tab, call.session.refs, call.deadline, selectors=True, rules=call.rules
    ).elements
    kept = ("ref", "role", "name", "selector", "href", "frame")
    return [
        {key: value for key, value in one.items() if key in kept and value is not None}
        for one in found
    ]


def _field_names(given: list[str]) -> tuple[str, ...]:
    names = tuple(filter(None, (name.strip() for group in given for name in group.split(","))))
    if unknown := [name for name in names if name not in FIELDS]:
        message = f"There is no field {one_line(unknown[0], 40)!r}."
        raise LsearchError("usage_error", message, f"Choose from {', '.join(FIELDS)}.")
    return names


def _refuse_together(**given: object) -> None:
    names = [f"`{name.replace('_', '-')}`" for name, value in given.items() if value]
    if len(names) > 1:
        raise LsearchError("usage_error", f"{' and '.join(names)} cannot be used together.")
