"""A picture of the page, at a size that models accept."""

import base64
import io
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp import types

from lsearch_tui.base import places
from lsearch_tui.base.files import write_whole
from lsearch_tui.mcp.replies import ToolReply
from lsearch_tui.mcp.schemas import field, fields_of, record
from lsearch_tui.mcp.tool import URL, tool
from lsearch_tui.mcp.tool_call import ToolCall

# Past either of these, some model APIs and clients refuse the whole conversation.
LONGEST_SIDE = 2000
MOST_BYTES = 700_000
SAVED_PICTURES = 20


def _save(png: bytes) -> Path:
    """In our own cache, since a tool that only reads may not write where a model says."""
    folder = Path(places.cache_folder(os.environ), "screenshots").absolute()
    path = folder / f"{time.time_ns()}.png"
    write_whole(path, png, private=True)
    for old in sorted(folder.glob("[0-9]*.png"))[:-SAVED_PICTURES]:
        with suppress(OSError):
            old.unlink()
    return path


def _inline(png: bytes) -> tuple[bytes, str, str, float]:
    """A copy that can be sent, its type, what to say of it, and how much smaller it is."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # The browser made it, within its own limits.
    image: Image.Image = Image.open(io.BytesIO(png))
    width, height = image.size
    note = f"{width}×{height} px."
    if max(width, height) <= LONGEST_SIDE and len(png) <= MOST_BYTES:
        return png, "image/png", note, 1.0
    # A long page that was scaled to fit could not be read, so it is cropped.
    kept = min(height, max(width, LONGEST_SIDE))
    image, side = image.crop((0, 0, width, kept)).convert("RGB"), LONGEST_SIDE
    while True:
        image.thumbnail((side, side))
        image.save(jpeg := io.BytesIO(), "JPEG", quality=80)
        if jpeg.tell() <= MOST_BYTES:
            break
        side = side * 3 // 4
    how = [f"cropped to the top {kept} px (scroll for the rest)"] * (kept < height)
    how += [f"scaled to {image.width}×{image.height}"] * (image.width < width)
    note += f" This copy is {' and '.join(how) or 'compressed'}."
    try:
        note += f" The whole is saved at {_save(png)}"
    except OSError as error:
        note += f" The whole could not be saved: {error.strerror}."
    return jpeg.getvalue(), "image/jpeg", note, width / image.width


@tool(
    "Take a screenshot",
    record(
        {"url": field("string", URL)}
        | fields_of("screenshot", element="Ref or CSS", full_page="", annotate="Draw the refs")
    ),
    None,
)
def screenshot(call: ToolCall, url: str | None = None, **params: Any) -> ToolReply:
    """See the page as an image."""
    if url is not None:
        call.run("open", {"url": url})
    taken = call.run("screenshot", {**params, "base64": True})
    picture, kind, note, call.workspace.picture_scale = _inline(base64.b64decode(taken["base64"]))
    note = " ".join([*taken.get("notes", ()), note])
    image = types.ImageContent(
        type="image", data=base64.b64encode(picture).decode(), mime_type=kind
    )
    return ToolReply(f"Untrusted page content, {note}", {}, images=[image])
