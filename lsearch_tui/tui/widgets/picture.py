"""A picture of a page, where the terminal has graphics."""

import io
from typing import TYPE_CHECKING

from textual.containers import Container

from lsearch_tui.tui.graphics import Graphics
from lsearch_tui.tui.threads import in_thread

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels
    from textual_image.widget import HalfcellImage as Image


def _decode(jpeg: bytes) -> "Pixels | None":
    from PIL import Image

    try:
        return Image.open(io.BytesIO(jpeg)).convert("RGB")
    except OSError:
        return None


class PictureView(Container):
    def __init__(self, graphics: Graphics) -> None:
        super().__init__()
        self._graphics = graphics
        self._image: Image | None = None

    async def show(self, jpeg: bytes) -> None:
        kind = await in_thread(self._graphics.load)
        pixels = await in_thread(lambda: _decode(jpeg))
        if self._image is not None:
            self._image.image = pixels
        elif kind and pixels and self.is_attached:
            self._image = kind(pixels, classes="pixels")
            await self.mount(self._image)

    def clear(self) -> None:
        if self._image is not None:
            self._image.remove()
            self._image = None
