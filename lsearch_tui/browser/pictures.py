"""Encoding pictures, and joining the parts of a large one."""

import io
import struct
import zlib
from collections.abc import Callable, Iterable

from PIL import Image

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.failures import check_picture_size
from lsearch_tui.browser.page import Box, Frame

_OVERLAP = 2  # of tiles, since a zoomed page does not scroll by whole pixels
_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def stitched(strips: Iterable[bytes]) -> bytes:
    """One PNG of the given pictures, top to bottom, with only one of them decoded at a time."""
    packer, packed, width, height = zlib.compressobj(1), [], 0, 0
    for strip in strips:
        with Image.open(io.BytesIO(strip)) as image:
            width, height = width or image.width, height + image.height
            rows = image.convert("RGB").crop((0, 0, width, image.height))
        # Each row begins with a zero byte, "not filtered", which here pads the row before it.
        pixels = rows.tobytes("raw", "RGB", width * 3 + 1)
        packed.append(packer.compress(b"\0") + packer.compress(memoryview(pixels)[:-1]))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    data = b"".join([*packed, packer.flush()])
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def encoded(image: Image.Image, jpeg_quality: int | None) -> bytes:
    output = io.BytesIO()
    if jpeg_quality is None:
        image.save(output, "PNG", compress_level=3)
    else:
        check_picture_size(image.width, image.height, jpeg=True)
        image.save(output, "JPEG", quality=jpeg_quality)
    return output.getvalue()


def tiled(main: Frame, box: Box, viewport: Callable[[], bytes], deadline: Deadline) -> Image.Image:
    """Scroll over a box of the document a viewport at a time, then back to where the page was."""
    began = main.call("delivery.extent", deadline=deadline)
    view = main.call("delivery.scrollTo", began["x"], began["y"], deadline=deadline)  # It paints.
    scale, width, height = view["scale"], view["viewWidth"], view["viewHeight"]
    whole = Image.new("RGB", (round(box.width * scale), round(box.height * scale)), "white")
    try:
        for top in range(int(box.y), int(box.y + box.height), height - _OVERLAP):
            for left in range(int(box.x), int(box.x + box.width), width - _OVERLAP):
                right = min(left + width, box.x + box.width)
                bottom = min(top + height, box.y + box.height)
                if not (0 <= left - view["x"] <= right - view["x"] <= width) or not (
                    0 <= top - view["y"] <= bottom - view["y"] <= height
                ):
                    view = main.call("delivery.scrollTo", left, top, deadline=deadline)
                corner = round((view["x"] - box.x) * scale), round((view["y"] - box.y) * scale)
                tile = Image.open(io.BytesIO(viewport()))
                whole.paste(tile.crop((0, 0, width * scale, height * scale)), corner)
    finally:
        if (view["x"], view["y"]) != (began["x"], began["y"]):
            main.call("delivery.scrollTo", began["x"], began["y"], deadline=Deadline(2))
    return whole
