"""A picture of a page: graphics where the terminal has them, blocks elsewhere."""

import io
from typing import TYPE_CHECKING

from textual.containers import Container

from lsearch_tui.tui.bridge import in_thread

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels
    from textual_image.widget._base import Image


def _decode(jpeg: bytes) -> "Pixels | None":
    import textual_image.widget  # noqa: F401 - It is slow to import, so not in the event loop.
    from PIL import Image

    try:
        return Image.open(io.BytesIO(jpeg)).convert("RGB")
    except OSError:
        return None


class Picture(Container):
    _image: "Image | None" = None

    async def show(self, jpeg: bytes) -> None:
        pixels = await in_thread(lambda: _decode(jpeg))
        if self._image is None:
            from textual_image import widget

            kind = widget.HalfcellImage if self.app.is_headless else widget.Image
            self._image = (widget.UnicodeImage if self.app.no_color else kind)(classes="pixels")
            await self.mount(self._image)
        self._image.image = pixels

    def clear(self) -> None:
        if self._image:
            self._image.image = None
