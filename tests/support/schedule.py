"""Which tests go to one worker together, and in what order, so that the workers end together."""

from collections import Counter

import pytest

# Rough seconds for a test with each fixture. Only the order of the groups' totals matters.
SECONDS = {"display": 40, "own": 20, "fresh": 5, "lasting_browser": 2, "chrome": 1, "everyday": 1}


def group_of(item):
    """Those that share a browser of their own stay together, so that it starts once."""
    if "lasting_browser" in item.fixturenames:
        return item.callspec.params["family"]
    if "saved_files" in item.fixturenames:
        return "cdp"
    return f"{item.path.parent.name}.{item.path.stem}"


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    yield  # xdist reads the marks, and pytest sorts by parameter.
    totals = Counter()
    for item in items:
        totals[group_of(item)] += max(SECONDS.get(name, 0.05) for name in item.fixturenames)
    items.sort(key=lambda item: (-totals[group_of(item)], group_of(item)))
