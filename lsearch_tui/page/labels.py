"""Drawing refs on a screenshot, so that the page itself is never touched."""

import io
from collections.abc import Mapping
from itertools import cycle

from PIL import ImageDraw, ImageFont, PngImagePlugin

from lsearch_tui.browser.page import Box, Point
from lsearch_tui.browser.pictures import encoded

_COLOURS = ("#c2185b", "#1565c0", "#2e7d32", "#6a1b9a", "#bf360c")
_FONT_SIZE = 12


def draw_labels(
    png: bytes, boxes: Mapping[str, Box], corner: Point, scale: float, jpeg_quality: int | None
) -> tuple[bytes, set[str]]:
    """The picture with its labels, and the refs that are in it.

    `corner` is the picture's top left in the boxes' coordinates, and `scale` its pixels to theirs.
    """
    # `Image.open` would take a long page for an attack; the driver has limited its size already.
    image = PngImagePlugin.PngImageFile(io.BytesIO(png)).convert("RGB")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(_FONT_SIZE * scale)
    height, labels = (_FONT_SIZE + 3) * scale, []
    for (ref, box), colour in zip(boxes.items(), cycle(_COLOURS), strict=False):
        left, top = (box.x - corner[0]) * scale, (box.y - corner[1]) * scale
        right, bottom = left + box.width * scale, top + box.height * scale
        if right > 0 and bottom > 0 and left < image.width and top < image.height:
            pen.rectangle((left, top, right, bottom), outline=colour, width=round(2 * scale))
            width = pen.textlength(ref, font) + 4 * scale
            x = max(0, min(left, image.width - width))
            labels.append((ref, colour, x, max(0, top - height + 2 * scale), width))
    for ref, colour, x, y, width in labels:  # After the outlines, so that none crosses a label.
        pen.rectangle((x, y, x + width, y + height), fill=colour)
        pen.text((x + 2 * scale, y), ref, fill="white", font=font)
    return encoded(image, jpeg_quality), {label[0] for label in labels}
