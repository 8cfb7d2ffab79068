"""One tab and its frames, as every driver presents them."""

import base64
import mimetypes
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser import scripts
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log, Write
from lsearch_tui.browser.request_hook import RequestHook, UnheldRoute

READ_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
METHOD_OVERRIDE = re.compile(r"x-(http-)?method(-override)?", re.IGNORECASE)
Button = Literal["left", "middle", "right"]
Modifier = Literal["Alt", "Control", "Meta", "Shift"]
Point = tuple[float, float]  # CSS pixels from the top left of the tab's viewport


_DRAG_MOVES = 6
_UPLOAD_PART_BYTES = 4_000_000


def unsupported(ability: str, able: str = "Chrome and Chromium") -> LsearchError:
    return LsearchError("unsupported", f"This browser cannot {ability}.", f"{able} can.")


def is_error_page(url: str) -> bool:
    """Whether this is where a browser shows its own account of a failed load."""
    own = ("neterror", "certerror", "blocked", "httpsonlyerror")
    return url.startswith(("chrome-error:", *(f"about:{name}" for name in own)))


def in_steps(path: Sequence[Point]) -> Iterator[Point]:
    """Pages tell a drag from a click by several moves, so a short path gets points in between."""
    steps = max(1, _DRAG_MOVES // max(1, len(path) - 1))
    for (x0, y0), (x1, y1) in pairwise(path):
        for step in range(1, steps + 1):
            yield x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps


class DocumentGone(LsearchError):
    """The frame navigated or was removed during a script call, which may or may not have run."""

    def __init__(self) -> None:
        super().__init__(
            "protocol_error", "The page changed while it was being read.", "Try again."
        )


@dataclass(frozen=True)
class TabInfo:
    id: str
    title: str
    url: str
    attached: bool = False
    context: str | None = None  # set only for contexts that `Browser.new_context` made
    opener: str | None = None


class Heading(TypedDict):
    url: str
    title: str
    readyState: str


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Key:
    key: str  # as in KeyboardEvent: "Enter", "a"
    code: str = ""
    key_code: int = 0
    text: str = ""  # what it types


@dataclass(frozen=True)
class Dialog:
    type: str  # "alert", "confirm", "prompt" or "beforeunload"
    message: str
    default: str = ""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    url: str = ""


@dataclass(frozen=True)
class Loaded:
    """The document that a navigation ended on. `status` is None where HTTP had no part."""

    url: str
    status: int | None = None
    mime_type: str = ""
    # The address is a file to save. The tab stayed where it was, and nothing was saved.
    is_download: bool = False


@dataclass(frozen=True)
class Delivery:
    """What the response that brought a tab's document said and did, as far as a driver knows."""

    is_cut_off: bool = False
    varies_by_accept: bool = False
    answers_form: bool = False  # It came by a request other than GET.
    asks_password: bool = False  # in a way that only the browser's own prompt answers


Stroke = tuple[Key, Sequence[Modifier]] | str  # a key, or a character that has none


@dataclass(frozen=True)
class MouseClick:
    point: Point
    button: Button = "left"
    count: int = 1
    modifiers: Sequence[Modifier] = ()


@dataclass(frozen=True)
class Shot:
    area: Box | None = None  # in the viewport's coordinates
    full_page: bool = False
    jpeg_quality: int | None = None  # without one, a PNG


@dataclass(frozen=True)
class Screen:
    """What a tab pretends to be shown on. Each default is the truth."""

    size: tuple[int, int] | None = None
    scale: float | None = None  # its pixels to a CSS pixel
    mobile_agent: str | None = None  # the user agent of a device with a touch screen
    is_dark: bool = False


@dataclass(frozen=True)
class Request:
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str | None = None
    max_bytes: int | None = 50_000_000  # None leaves the body unread
    prefers_cache: bool = False  # however old its copy is

    @property
    def writes(self) -> bool:
        overridden = any(METHOD_OVERRIDE.fullmatch(name) for name in self.headers)
        return overridden or self.method not in ("GET", "HEAD")


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    status_text: str
    headers: Mapping[str, str]  # lower-case names
    body: bytes
    cookie_names: Sequence[str] | None = None  # of those sent and set, if the driver saw both


@dataclass
class Followed:
    """What some input set off."""

    navigated_to: str | None = None  # a new document, or a new address for the same one
    navigation_error: LsearchError | None = None  # it began, then failed or was blocked
    new_tabs: list[TabInfo] = field(default_factory=list)
    dialog: Dialog | None = None
    download: File | None = None  # `data` is filled only when the watch keeps downloads
    download_saved: bool = False  # The browser could not be kept from saving it.
    # The page asked for files (no dialog is shown). The input is this frame's `revealed.handle`.
    file_chooser: "Frame | None" = None


class Watch(ABC):
    @abstractmethod
    def settle(self, deadline: Deadline) -> Followed:
        """Return at once if the input set nothing off; otherwise once that has shown its result.

        A navigation that is still loading at the deadline is reported, not raised.
        """

    def click_ahead(self, click: MouseClick, deadline: Deadline) -> bool:
        """Click in the top document and leave the waiting to `settle`, where that saves time.

        Only `ask_ahead` may come between the two. False if nothing was sent.
        """
        return False

    def is_quiet(self) -> bool:
        """Whether the input is known to have set off nothing so far, not even a request."""
        return False

    def download(self, deadline: Deadline) -> File:
        """Wait for the whole file. Only for a watch that keeps downloads."""
        raise unsupported("hand over downloads")

    def file_chooser(self, deadline: Deadline) -> "Frame | None":
        """Wait for the page to ask for files, as in `Followed`. None if it has not in time."""
        return None


class Frame(ABC):
    id: str
    url: str
    parent: "Frame | None"

    @abstractmethod
    def run(self, source: str, argument: str, deadline: Deadline) -> str:
        """Call a function, given as source, in the isolated world, and await its string.

        Raises `dialog_open` as soon as a dialog blocks the page, and `DocumentGone`.
        """

    def call(self, function: str, *args: Any, deadline: Deadline) -> Any:
        """Call `module.function` from js/ with JSON arguments, and return its JSON result."""
        return scripts.call(self.run, function, args, deadline)

    def ask_ahead(self, function: str, *args: Any) -> "Callable[[Deadline], Any]":
        """Begin a `call`, so that it shares its round trip with the next. Call for its result.

        A driver may put it off until then.
        """
        return lambda deadline: self.call(function, *args, deadline=deadline)

    def run_in_page(self, source: str, deadline: Deadline) -> None:  # noqa: B027
        """Call a function, given as source, in the page's own world, if the driver can."""

    def run_in_page_ahead(self, source: str, deadline: Deadline) -> None:
        """The same, but sure to have run only once a later call is answered."""
        self.run_in_page(source, deadline)

    @abstractmethod
    def introduce(self, child: "Frame", deadline: Deadline) -> None:
        """Record the element that holds `child` in this frame's `revealed.frames`."""

    def reveal(self, deadline: Deadline, *, listeners: bool) -> bool | None:  # noqa: B027
        """Record what scripts cannot find alone (see js/revealed.js), as far as the driver can.

        True if that shows more of the page than a call that was asked ahead could see.
        """

    def set_files(self, files: Sequence[File], deadline: Deadline) -> None:
        """Give files to the input that a script left in `revealed.handle`.

        This way needs no shared disk, but its events are not trusted ones.
        """
        self.call("upload.begin", deadline=deadline)
        for index, file in enumerate(files):
            for start in range(0, len(file.data), _UPLOAD_PART_BYTES):
                part = base64.b64encode(file.data[start : start + _UPLOAD_PART_BYTES]).decode()
                self.call("upload.addPart", index, part, deadline=deadline)
        named = [{"name": it.name, "type": mimetypes.guess_type(it.name)[0] or ""} for it in files]
        self.call("upload.assign", named, deadline=deadline)


class Page(ABC):
    """Input methods return when the page has handled the input, or as soon as a dialog opens."""

    id: str
    isolates_scripts = True  # whether the modules in js/ run out of the page's reach

    @property
    @abstractmethod
    def url(self) -> str:
        """The top document's address, kept current without asking the page."""

    @property
    @abstractmethod
    def dialog(self) -> Dialog | None: ...

    @property
    def delivery(self) -> Delivery:
        return Delivery()

    @property
    @abstractmethod
    def main(self) -> Frame: ...

    @abstractmethod
    def frames(self, deadline: Deadline) -> list[Frame]:
        """Every frame, cross-site ones too, each after its parent."""

    @abstractmethod
    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        """Load a page. A parsed page whose images or frames hang is returned, not timed out.

        So is one that shows text while a script or the rest of its body hangs. `until_parsed` does
        not wait for images and frames at all. A network failure is `protocol_error` with
        `details["netError"]`; a redirect that the rules refuse is `site_blocked`.
        """

    def keeping_files(self) -> AbstractContextManager[list[Response]]:
        """The files that `navigate` meets within this, as far as the driver can have them whole."""
        return nullcontext([])

    @abstractmethod
    def traverse(self, steps: int, deadline: Deadline) -> None:
        """Go back (-1) or forward (1) and wait as `navigate` does; at the end, do nothing."""

    @abstractmethod
    def reload(self, deadline: Deadline) -> None: ...

    @abstractmethod
    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        """Run the caller's script in the page's own world; undefined is {"type": "undefined"}."""

    def evaluate_on(self, frame: Frame, expression: str, deadline: Deadline) -> Any:
        """As `evaluate`, in a frame and with the element in its `revealed.handle`."""
        raise unsupported("run a script on an element")

    def emulate(self, screen: Screen, deadline: Deadline) -> None:
        """For this tab alone, in place of any earlier screen."""
        raise unsupported("size a tab apart from its window", "Chrome and Firefox")

    def heading(self, deadline: Deadline) -> Heading:
        """What the tab shows, by the quickest means that the driver has."""
        found: Heading = self.main.call("whole-page.info", deadline=deadline)
        return found | {"url": self.url} if is_error_page(found["url"]) else found

    def wait_for_requests(self, deadline: Deadline) -> bool:
        """Wait for the page's recent fetches and scripts, and say whether there were any.

        The deadline ends the wait quietly, since a request may be a long poll. One that ends
        this way is not waited for again, in any tab, until it has been seen to get an answer.
        """
        return False

    def has_unanswered_request(self) -> bool:
        """Whether a recent fetch may yet bring the page something, or be a long poll."""
        return False

    def is_requesting(self, *, lately: float = 0) -> bool:
        """Whether the page awaits an answer. A poll, a standing stream or a heartbeat is none.

        With `lately`, so many seconds after input count too, and the moment after an answer.
        """
        return False

    def wait_for_work(self, deadline: Deadline) -> None:  # noqa: B027
        """Wait while `is_requesting`. The deadline ends the wait quietly."""

    def has_free_worker(self) -> bool:
        """Whether its site has a shared worker whose requests are neither held nor seen."""
        return False

    def take_writes(self) -> list[Write]:
        """The requests, other than reads, that input within a `watch` has set off.

        One that has its answer is given once.
        """
        return []

    def awake(self, deadline: Deadline) -> AbstractContextManager[None]:
        """Within this, a background tab paints, animates and takes input like the front one."""
        return nullcontext()

    def ready_for_input(self) -> AbstractContextManager[None]:
        """Begin now what a `watch` within this would otherwise have to wait for."""
        return nullcontext()

    @abstractmethod
    def watch(self, *, keep_download: bool = False) -> AbstractContextManager[Watch]:
        """Note what follows the input sent within this block.

        Use it within `awake`, whose deadline bounds its preparations.
        """

    @abstractmethod
    def move_mouse(self, point: Point, deadline: Deadline) -> None: ...

    @abstractmethod
    def click(self, click: MouseClick, deadline: Deadline) -> None:
        """Press and release where `move_mouse` has already put the pointer."""

    def drag(self, path: Sequence[Point], deadline: Deadline) -> None:
        """Press at the first point and release at the last, for HTML5 and pointer drags alike."""
        raise unsupported("drag")

    def drag_and_steer(
        self, path: Sequence[Point], onward: Iterable[Point], deadline: Deadline
    ) -> None:
        """As `drag`, but before the release go to each of `onward`, which looks at the page."""
        self.drag(path, deadline)

    @abstractmethod
    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        """Press and release a key in whichever frame has the focus."""

    @abstractmethod
    def insert_text(self, text: str, deadline: Deadline) -> None:
        """Replace the selection with trusted input, as an input method would."""

    @property
    def is_far(self) -> bool:
        """Whether a round trip takes so long that `type_ahead` is worth its coarser account."""
        return False

    def type_ahead(self, strokes: Sequence[Stroke], deadline: Deadline) -> int:
        """Type without waiting for each key, until a dialog or a navigation. How many were sent.

        None reaches a document that has no guard standing.
        """
        raise unsupported("type ahead")

    @abstractmethod
    def answer_dialog(self, accept: bool, text: str | None, deadline: Deadline) -> None: ...

    @abstractmethod
    def screenshot(self, shot: Shot, deadline: Deadline) -> bytes: ...

    def pdf(self, deadline: Deadline) -> bytes:
        raise unsupported("print to PDF")

    def mhtml(self, deadline: Deadline) -> bytes:
        raise unsupported("save MHTML")

    @abstractmethod
    def fetch(self, request: Request, deadline: Deadline) -> Response:
        """Request a URL with the browser's cookies, as a page of that URL's origin would.

        A tab on another origin is first moved to it, so pass a temporary tab unless it is there.
        A longer body gives `too_large`, and a failed request `javascript_error`.
        """

    def redirect_of(self, url: str, deadline: Deadline) -> str | None:
        """Where a same-origin URL redirects, without requesting the destination. Thread-safe."""
        return None

    @abstractmethod
    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        """The cookies that a request to `url` would carry, with the DevTools protocol's keys."""

    def cookies_ahead(self, url: str) -> Callable[[Deadline], list[dict[str, Any]]]:
        """`cookies`, begun as by `Frame.ask_ahead`."""
        return lambda deadline: self.cookies(url, deadline)

    @abstractmethod
    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None: ...

    @abstractmethod
    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None: ...

    def console(self) -> Log[ConsoleMessage]:
        """What the tab has logged since lsearch opened it, loaded a page in it, or first asked."""
        raise unsupported("show a page's console")

    def network(self) -> Log[Exchange]:
        """What the tab has requested, over the same time as `console`."""
        raise unsupported("show a page's requests")

    def requests_of_document(self) -> list[Exchange]:
        """Of `network`, at least those from the top document's own on."""
        return self.network().entries

    def response_body(self, exchange: int, deadline: Deadline) -> bytes | None:
        """The body of one of `network`'s responses, if the browser still has it. Text is UTF-8."""
        raise unsupported("show a page's requests")

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        """Hold this tab, and all that it opens, to the rules from now on. Free when unchanged.

        Only agents' tabs are restricted, so from now on the tab saves no file by itself either.
        """
        if rules.restrictive:
            raise unsupported("enforce site rules")

    def hook_requests(self, hook: RequestHook | None, deadline: Deadline) -> None:
        """Ask `hook` about the requests that the site rules allow, here and in later popups.

        Until `expect_input`, a driver may spare it those that cannot write, such as images.
        It runs on the driver's thread with the tab's lock held, so it must not wait, nor take a
        lock that is held around `release` or `refuse`; those suit any thread. If it raises, the
        request is blocked. Removing it, or any end of the tab or connection, refuses what is held.
        """
        if hook:
            raise unsupported("hold a page's requests", "Chrome and Firefox")

    def expect_input(self, deadline: Deadline, *, is_allowed: bool = False) -> UnheldRoute | None:
        """From now on the hook sees all that it can. Says what would still escape it.

        `is_allowed`: the person has accepted that, so the page's sockets may send.
        """
        return "browser"
