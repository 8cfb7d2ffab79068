"""A picture of a page: graphics where the terminal has them, blocks elsewhere."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.containers import Container

from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.threads import in_thread

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels
    from textual_image.widget import HalfcellImage as Image

CLOSE_UP = (200, 130)  # the least that is shown around an element, in pixels


def _around(pixels: "Pixels", box: Sequence[int]) -> "Pixels":
    corners = []
    for low, high, least, whole in zip(box[:2], box[2:], CLOSE_UP, pixels.size, strict=True):
        length = min(max(least, (high - low) * 5 // 4), whole)
        start = max(0, min((low + high - length) // 2, whole - length))
        corners.append((start, start + length))
    (left, right), (top, bottom) = corners
    return pixels.crop((left, top, right, bottom))


def _decode(jpeg: bytes, box: Sequence[int] | None) -> "Pixels | None":
    from PIL import Image

    try:
        pixels = Image.open(io.BytesIO(jpeg)).convert("RGB")
    except OSError:
        return None
    return _around(pixels, box) if box else pixels


class PictureView(Container):
    def __init__(self, graphics: Graphics) -> None:
        super().__init__()
        self._graphics = graphics
        self._image: Image | None = None

    async def show(self, jpeg: bytes, box: Sequence[int] | None = None) -> None:
        """Blocks are too coarse for a whole page, so with them it closes in on the box."""
        graphics = self._graphics
        kind = await in_thread(graphics.load)
        pixels = await in_thread(lambda: _decode(jpeg, box if graphics.is_coarse else None))
        if self._image is not None:
            self._image.image = pixels
        elif kind and pixels and self.is_attached:
            self._image = kind(pixels, classes="pixels")
            await self.mount(self._image)

    def clear(self) -> None:
        if self._image is not None:
            self._image.remove()
            self._image = None
