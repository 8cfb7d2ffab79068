"""Most tests run a fork of the program, which must answer as the installed one does."""

from tests.support.program import Lsearch


def test_a_forked_command_answers_as_the_installed_one(fresh, monkeypatch):
    def answers():
        return [
            (done.returncode, done.stdout, done.stderr)
            for done in (
                fresh.run("config", "get", "clïck"),
                fresh.run("config", "path", env={"LOCAL_SEARCH_CONFIG_DIR": "elsewhere"}),
                fresh.run("batch", "-", stdin="no such step\n"),
            )
        ]

    forked = answers()
    monkeypatch.setattr(Lsearch, "forkers", None)
    assert forked == answers()
    assert "clïck" in forked[0][2]
    assert str(fresh.cwd / "elsewhere") in forked[1][1]
    assert forked[2][0] != 0
