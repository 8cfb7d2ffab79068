"""The picture on an approval card: the page, with the elements concerned outlined."""

import io
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Box, Page, Shot

PICTURE_SECONDS = 3.0
PICTURE_SIZE = (800, 600)


def picture_of(page: Page, boxes: list[Box], deadline: Deadline) -> bytes | None:
    from PIL import Image, ImageDraw

    with suppress(LsearchError):  # The card is still worth showing without one.
        deadline = deadline.within(PICTURE_SECONDS)
        width = page.main.call("document-mark.width", deadline=deadline)
        image = Image.open(io.BytesIO(page.screenshot(Shot(jpeg_quality=80), deadline)))
        image.thumbnail(PICTURE_SIZE)
        scale = image.width / (width or image.width)
        edges = ((b.x - 8, b.y - 8, b.x + b.width + 8, b.y + b.height + 8) for b in boxes)
        outlines = [[round(edge * scale) for edge in corners] for corners in edges]
        for outline in outlines:
            ImageDraw.Draw(image).rectangle(outline, outline="#ff0066", width=4)
        image.save(encoded := io.BytesIO(), "JPEG", quality=80)
        return encoded.getvalue()
    return None
