"""Pictures of a page. WebDriver gives only a PNG of the viewport or of an element."""

import base64
import io

from PIL import Image

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser import w3c
from lsearch_tui.browser.page import Shot, unsupported
from lsearch_tui.browser.pictures import encoded, tiled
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
            picture = tiled(main, box, viewport, deadline)
        elif shot.jpeg_quality is None:
            return viewport()
        else:
            picture = Image.open(io.BytesIO(viewport())).convert("RGB")
    return encoded(picture, shot.jpeg_quality)
