"""Encoding pictures, and joining the strips of a very long one."""

import io
import struct
import zlib
from collections.abc import Iterable

from PIL import Image

from lsearch_tui.browser.failures import check_picture_size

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
