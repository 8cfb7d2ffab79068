"""The names are those under which Chromium saved the same responses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.text import printable
from lsearch_tui.browser.downloads import file_name


@pytest.mark.parametrize(
    ("path", "stated", "link", "name"),
    [
        ("/f", 'filename="Zo%C3%AB+1%20a.pdf"', "", "Zoë+1 a.pdf"),
        ("/f", 'filename="=?UTF-8?Q?a=C3=A9?= =?UTF-8?Q?b.pdf?="', "", "aéb.pdf"),
        ("/f", 'filename="日本 50%25.pdf"', "", "日本 50%.pdf"),
        ("/f", 'filename="r%E9s.pdf"', "", "f.pdf"),
        ("/f", "filename=a; filename*=iso-8859-1'en'%A3%2520.txt", "", "£%20.txt"),
        ("/f", "filename*=bogus''%A3.txt; filename=b.txt", "", "b.txt"),
        ("/f", "filename=report", "link.pdf", "report"),
        ("/f", r'filename="../../x\\y;\".pdf"', "", "_.._x_y;_.pdf"),
        ("/f", 'filename="a%E2%80%AEfdp%0A.exe"', "", "a_fdp_.exe"),
        ("/f", "", "mine", "mine.pdf"),
        ("/f", "", "a/b%20c.txt", "a_b%20c.txt"),
        ("/r%C3%A9.txt;v=1?q", "", "", "ré.pdf"),
        ("/get.php", "", "", "get.php"),
        ("/d/", "", "", "download.pdf"),
    ],
)
def test_a_file_is_named_as_chromium_names_it(path, stated, link, name):
    headers = {"content-type": "application/pdf", "content-disposition": f"attachment; {stated}"}
    assert file_name(f"http://example.com{path}", headers, link) == name


pieces = ["filename", "*", "=", '"', "'", ";", "=?", "?B?", "?=", "utf-8", "%", "2F", "\\", ".."]


@given(st.lists(st.sampled_from(pieces) | st.text(max_size=2)).map("".join), st.text())
def test_any_name_is_one_harmless_file_name(stated, link):
    name = file_name("http://example.com/", {"content-disposition": f"filename{stated}"}, link)
    assert name.strip(".") and name == printable(name) and not set(name) & set("/\\\n")
