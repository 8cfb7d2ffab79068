import pytest

from scripts.generated import FILES, ROOT


@pytest.mark.parametrize("path", FILES)
def test_generated_file_is_current(path):
    is_current = (ROOT / path).read_text(encoding="utf-8") == FILES[path]()
    assert is_current, f"{path} is out of date: run scripts/generate"
