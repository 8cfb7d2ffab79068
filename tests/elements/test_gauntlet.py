"""Hard but ordinary pages, each judged by what the page itself saw."""

import pytest

from tests.gauntlet.attempt import Attempt
from tests.gauntlet.site import TASKS
from tests.gauntlet.tools import Lsearch
from tests.support.program import PROGRAM


@pytest.mark.parametrize("task", TASKS)
def test_the_task_passes(connected, site, tmp_path, task):
    tool = Lsearch(PROGRAM, tmp_path, connected.env)
    assert Attempt(tool, site, TASKS[task]).failure() is None
