"""Pictures and archives of a page."""

import base64
import io
import math

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser import w3c
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.failures import MAX_FILE_BYTES, check_picture_size, too_large_a_file
from lsearch_tui.browser.page import Box, Frame, Shot

MAX_STRIP = 16_000  # Chrome may never finish a much longer picture of a complex page.
_MAX_TILED_PIXELS = 40_000_000  # They are all in memory at once.
CHUNK_BYTES = 500_000  # The allocator keeps many times this once a large file is gone.


def screenshot(tab: CdpTab, main: Frame, shot: Shot, deadline: Deadline) -> bytes:
    params: Json = {"format": "png", "optimizeForSpeed": True}
    if shot.jpeg_quality is not None:
        params |= {"format": "jpeg", "quality": shot.jpeg_quality}
    if shot.area or shot.full_page:
        metrics = tab.call("Page.getLayoutMetrics", deadline)
        clipping = _clip(metrics, shot.area, shot.jpeg_quality is not None)
        if not clipping["captureBeyondViewport"]:
            # Chrome resizes the tab for a clip, and in the background may then never paint it.
            whole = screenshot(tab, main, Shot(), deadline)
            # The metrics know nothing of an emulated screen's density.
            density = main.call("whole-page.view", deadline=deadline)["scale"]
            return _cut_out(whole, clipping["clip"], metrics, density, shot.jpeg_quality)
        if shot.area and metrics["cssVisualViewport"]["scale"] == 1:
            # Beyond the viewport, Chrome never paints a narrow clip, and misplaces one on a page
            # that runs leftwards.
            from lsearch_tui.browser.pictures import encoded, tiled

            box = w3c.picture_box(main, shot.area, shot.jpeg_quality is not None, deadline)
            if box.width * box.height <= _MAX_TILED_PIXELS:
                image = tiled(main, box, lambda: screenshot(tab, main, Shot(), deadline), deadline)
                return encoded(image, shot.jpeg_quality)
        params |= clipping

    def capture(**changes: Json) -> bytes:
        return base64.b64decode(
            tab.call("Page.captureScreenshot", deadline, **params | changes)["data"]
        )

    if (
        shot.jpeg_quality is not None
        or (clip := params.get("clip", {})).get("height", 0) <= MAX_STRIP
    ):
        return capture()
    from lsearch_tui.browser.pictures import stitched

    return stitched(
        capture(clip=clip | {"y": clip["y"] + top, "height": min(MAX_STRIP, clip["height"] - top)})
        for top in range(0, int(clip["height"]), MAX_STRIP)
    )


def _cut_out(
    png: bytes, clip: Json, metrics: Json, density: float, jpeg_quality: int | None
) -> bytes:
    from PIL import Image

    from lsearch_tui.browser.pictures import encoded

    view = metrics["cssVisualViewport"]
    zoom = view.get("zoom", 1)
    scale = density * view["scale"]
    left, top = clip["x"] / zoom - view["pageX"], clip["y"] / zoom - view["pageY"]
    edges = (left, top, left + clip["width"] / zoom, top + clip["height"] / zoom)
    x0, y0, x1, y1 = (round(edge * scale) for edge in edges)
    return encoded(Image.open(io.BytesIO(png)).convert("RGB").crop((x0, y0, x1, y1)), jpeg_quality)


def _clip(metrics: Json, area: Box | None, jpeg: bool) -> Json:
    view, content = metrics["cssVisualViewport"], metrics["cssContentSize"]
    if area:
        x, y, width, height = (
            area.x + view["pageX"],
            area.y + view["pageY"],
            area.width,
            area.height,
        )
    else:
        x, y, width, height = 0, 0, content["width"], content["height"]
    left, top = math.floor(x), math.floor(y)
    width, height = max(1, math.ceil(x + width) - left), max(1, math.ceil(y + height) - top)
    check_picture_size(width, height, jpeg)
    in_view = (
        left >= view["pageX"] - 1
        and top >= view["pageY"] - 1
        and left + width <= view["pageX"] + view["clientWidth"] + 1
        and top + height <= view["pageY"] + view["clientHeight"] + 1
    )
    zoom = view.get("zoom", 1)  # The person's own, which a clip does not allow for.
    sides = {"x": left, "y": top, "width": width, "height": height}
    clip = {name: size * zoom for name, size in sides.items()} | {"scale": 1}
    return {"clip": clip, "captureBeyondViewport": not in_view}


def pdf(tab: CdpTab, deadline: Deadline) -> bytes:
    printed = tab.call(
        "Page.printToPDF",
        deadline,
        printBackground=True,
        preferCSSPageSize=True,
        transferMode="ReturnAsStream",
    )
    return read_stream(tab.session, printed["stream"], deadline)


def mhtml(tab: CdpTab, deadline: Deadline) -> bytes:
    return str(tab.call("Page.captureSnapshot", deadline, format="mhtml")["data"]).encode()


def read_stream(session: TargetSession, handle: str, deadline: Deadline) -> bytes:
    data = bytearray()
    try:
        while True:
            reading = session.send("IO.read", handle=handle, size=CHUNK_BYTES)
            chunk = deadline.result(reading, "waiting for the rest of the file")
            encoded = chunk.get("base64Encoded")
            data += base64.b64decode(chunk["data"]) if encoded else chunk["data"].encode()
            if len(data) > MAX_FILE_BYTES:
                raise too_large_a_file()
            if chunk["eof"]:
                return bytes(data)
    finally:
        data.clear()  # An error's traceback would keep it.
        session.send("IO.close", handle=handle)
