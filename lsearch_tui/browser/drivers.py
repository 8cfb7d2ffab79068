"""The drivers that lsearch knows, by the names that `--browser` takes."""

from functools import cache

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.driver import Driver


@cache
def all_drivers() -> tuple[Driver, ...]:
    from lsearch_tui.browser.cdp.chromium import ChromiumDriver

    return (ChromiumDriver(),)


def driver_for(name: str) -> Driver:
    """`auto` is the Chromium family; any other name is a family or one of its brands."""
    if name == "safari":
        raise LsearchError(
            "unsupported",
            "Safari lets automation use only an empty, isolated session.",
            "Use Chrome or another browser that `lsearch doctor` lists.",
        )
    for driver in all_drivers():
        if name in ("auto", driver.family, *driver.brands):
            return driver
    known = sorted({name for driver in all_drivers() for name in (driver.family, *driver.brands)})
    raise LsearchError("usage_error", f"--browser takes auto, {', '.join(known)} or safari.")
