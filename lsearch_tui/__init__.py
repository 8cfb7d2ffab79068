"""Use the web through a person's own browser, with that person in charge.

`Client` and `LsearchError` are the Python API; all else is private. The thin command loads this
module, so it imports nothing until one of them is asked for.
"""

__version__ = "0.2.0"
__all__ = ["Client", "LsearchError", "__version__"]


def __getattr__(name: str) -> object:
    homes = {"Client": "api.client", "LsearchError": "base.errors"}
    if name not in homes:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{homes[name]}", fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
