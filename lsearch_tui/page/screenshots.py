"""What a screenshot showed, so that a pixel of it can be aimed at afterwards."""

import io
import math
from contextlib import suppress
from dataclasses import dataclass

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import Page, Point, Shot
from lsearch_tui.page.targets import readable_frames

_MAX_FRAMES = 10
_FRAMES_SECONDS = 0.5  # for all of them together: a picture must not wait for an advert


@dataclass(frozen=True)
class Pictured:
    tab: str
    size: tuple[int, int]
    corner: Point  # in the top document
    scale: float  # its pixels to the page's
    is_view: bool  # It shows the viewport, and not an element or the whole page.
    noted: frozenset[str]  # the frames in which js/elements/pictured.js knows where things were

    def in_document(self, pixel: Point) -> Point:
        (x, y), (width, height) = pixel, self.size
        if not (0 <= x < width and 0 <= y < height):
            raise LsearchError(
                "invalid_argument",
                f"{x:g},{y:g} is outside the last screenshot, which is {width}x{height}.",
                "Count the picture's own pixels from its top left.",
            )
        return self.corner[0] + x / self.scale, self.corner[1] + y / self.scale


def _size_of(picture: bytes) -> tuple[int, int]:
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    # `Image.open` would take a long page for an attack.
    return (PngImageFile if picture[1:4] == b"PNG" else JpegImageFile)(io.BytesIO(picture)).size


def note(
    page: Page, rules: SiteRules, book: str, shot: Shot, picture: bytes, deadline: Deadline
) -> Pictured:
    is_view = not (shot.area or shot.full_page)
    view = page.main.call("pictured.note", book, is_view, deadline=deadline)
    noted, share = {page.main.id}, deadline.within(_FRAMES_SECONDS)
    for frame in readable_frames(page, rules, deadline)[:_MAX_FRAMES]:
        with suppress(LsearchError):
            frame.call("pictured.note", book, True, deadline=share)
            noted.add(frame.id)
    size, corner, scale = _size_of(picture), (view["x"], view["y"]), view["scale"]
    if shot.full_page:
        corner = view["left"], view["top"]
    else:
        # A phone shrinks a wide page to fit, and only some pictures show it shrunk.
        seen = size[0] / (shot.area.width if shot.area else view["width"])
        scale = min(scale, scale * view["zoom"], key=lambda it: abs(it - seen))
    if shot.area:
        corner = math.floor(view["x"] + shot.area.x), math.floor(view["y"] + shot.area.y)
    return Pictured(page.id, size, corner, scale, is_view, frozenset(noted))
