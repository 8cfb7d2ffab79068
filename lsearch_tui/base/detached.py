"""Starting a process that outlives its starter's terminal, and hears none of its keys."""

import subprocess
import sys
from typing import Any

DETACHED: dict[str, Any]  # arguments for `subprocess.Popen`
if sys.platform == "win32":
    # A console that is not shown. With none at all, each of its children would open a window.
    DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED = {"start_new_session": True}
