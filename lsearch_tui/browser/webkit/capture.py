"""Pictures of a page. WebDriver gives only a PNG of the viewport or of an element."""

import base64
import io
from collections.abc import Callable

from PIL import Image

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser import w3c
from lsearch_tui.browser.page import Box, Shot, unsupported
from lsearch_tui.browser.pictures import encoded
from lsearch_tui.browser.webkit.client import WebDriverClient
from lsearch_tui.browser.webkit.frames import WebKitFrame


def screenshot(client: WebDriverClient, main: WebKitFrame, shot: Shot, deadline: Deadline) -> bytes:
    def viewport() -> bytes:
        return base64.b64decode(client.get("/screenshot", deadline))

    with main.turn(deadline):
        if not main.call("delivery.isInFront", deadline=deadline):
            raise unsupported("picture a tab that another one hides", "Chrome and Firefox")
        if shot.area or shot.full_page:
            box = w3c.picture_box(main, shot.area, shot.jpeg_quality is not None, deadline)
            picture = _stitched(main, box, viewport, deadline)
        elif shot.jpeg_quality is None:
            return viewport()
        else:
            picture = Image.open(io.BytesIO(viewport())).convert("RGB")
    return encoded(picture, shot.jpeg_quality)


def _stitched(
    main: WebKitFrame, box: Box, viewport: Callable[[], bytes], deadline: Deadline
) -> Image.Image:
    """Scroll over the box a viewport at a time, then back to where the page was."""
    began = view = main.call("delivery.extent", deadline=deadline)
    scale, width, height = view["scale"], view["viewWidth"], view["viewHeight"]
    whole = Image.new("RGB", (round(box.width * scale), round(box.height * scale)), "white")
    try:
        for top in range(int(box.y), int(box.y + box.height), height):
            for left in range(int(box.x), int(box.x + box.width), width):
                right = min(left + width, box.x + box.width)
                bottom = min(top + height, box.y + box.height)
                if not (0 <= left - view["x"] <= right - view["x"] <= width) or not (
                    0 <= top - view["y"] <= bottom - view["y"] <= height
                ):
                    view = main.call("delivery.scrollTo", left, top, deadline=deadline)
                corner = round((view["x"] - box.x) * scale), round((view["y"] - box.y) * scale)
                whole.paste(Image.open(io.BytesIO(viewport())), corner)
    finally:
        if view is not began:
            main.call("delivery.scrollTo", began["x"], began["y"], deadline=Deadline(2))
    return whole
