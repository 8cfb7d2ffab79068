from tests.support.cases import page  # noqa: F401
from tests.support.stage import connected, stage  # noqa: F401
