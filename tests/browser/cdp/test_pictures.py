import io

from PIL import Image

from lsearch_tui.browser.cdp import capture
from lsearch_tui.browser.page import Shot
from tests.support.driving import soon


def test_a_picture_taken_in_strips_is_the_same_as_one_taken_whole(show, monkeypatch):
    blocks = "".join(
        f'<div style="height:100px;margin-left:{n}0px;background:rgb({n * 9},0,99)"></div>'
        for n in range(25)
    )
    page = show(f'<html style="scrollbar-width:none"><body style="margin:0">{blocks}')

    def picture():
        return Image.open(io.BytesIO(page.screenshot(Shot(full_page=True), soon()))).convert("RGB")

    whole = picture()
    monkeypatch.setattr(capture, "MAX_STRIP", 1050)
    assert whole.height == 2500
    assert picture() == whole
