"""The drivers that lsearch knows, by the names that `--browser` takes."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.driver import Driver

ENTRY_POINT_GROUP = "lsearch.drivers"
_BUILT_IN = {
    "chromium": ("cdp.chromium", "ChromiumDriver"),
    "firefox": ("bidi.firefox", "FirefoxDriver"),
    "webkit": ("webkit.driver", "WebKitDriver"),
}


@cache
def _built_in(family: str) -> Driver:
    module, name = _BUILT_IN[family]
    driver: Driver = getattr(import_module(f"lsearch_tui.browser.{module}"), name)()
    return driver


def _names(driver: Driver) -> set[str]:
    return {driver.family, *driver.brands}


def _checked(driver: object, taken: set[str]) -> Driver:
    if not isinstance(driver, Driver):
        raise TypeError("it is not a subclass of lsearch_tui.browser.driver.Driver")
    if clashes := _names(driver) & taken:
        raise ValueError(f"the name {min(clashes)} is taken")
    if not (isinstance(driver.note, str) and isinstance(driver.default_port, int)):
        raise TypeError("its note must be a string and its default_port a number")
    return driver


@cache
def _plug_ins() -> tuple[tuple[Driver, ...], dict[str, str]]:
    from importlib.metadata import entry_points

    taken = {"auto", "safari"}.union(*(_names(_built_in(family)) for family in _BUILT_IN))
    working, broken = [], {}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda it: it.name):
        try:
            working.append(driver := _checked(entry.load()(), taken))
            taken |= _names(driver)
        except (Exception, SystemExit) as error:  # Another package's fault must stay its own.
            broken[entry.name] = one_line(
                f"The driver {entry.value} cannot be used: {type(error).__name__}: {error}", 400
            )
    return tuple(working), broken


def all_drivers() -> tuple[Driver, ...]:
    return (*map(_built_in, _BUILT_IN), *_plug_ins()[0])


def broken_drivers() -> Mapping[str, str]:
    """Why each entry point that gave no driver failed, by its name."""
    return _plug_ins()[1]


def driver_for(name: str) -> Driver:
    """`auto` is the Chromium family; any other name is a family or one of its brands."""
    if name == "safari":
        raise LsearchError(
            "unsupported",
            "Safari lets automation use only an empty, isolated session.",
            "Use Chrome or another browser that `doctor` lists.",
        )
    # Packages are not even looked for until the built-in names have been tried.
    for driver in map(_built_in, _BUILT_IN):
        if name in ("auto", *_names(driver)):
            return driver
    for driver in _plug_ins()[0]:
        if name in _names(driver):
            return driver
    if reason := broken_drivers().get(name):
        raise LsearchError("unsupported", reason, "Update or remove its package.")
    known = sorted(set().union(*map(_names, all_drivers())))
    raise LsearchError("usage_error", f"--browser takes auto, {', '.join(known)} or safari.")
