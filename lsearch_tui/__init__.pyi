from lsearch_tui.api.client import Client as Client
from lsearch_tui.base.errors import LsearchError as LsearchError

__version__: str
