from tests.support.stage import connected, stage  # noqa: F401
