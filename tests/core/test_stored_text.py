import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.core.hub import Hub
from lsearch_tui.storage import toml_text

LAYOUTS = [
    """# The office laptop
timeout = 20000  # a slow line

[policy]  # agreed in March
# Never these
block = [
    "bank.example",  # wages
    "https://Mail.example/",  # as it was pasted
]

# Five is plenty
[search]
limit = 5
""",
    '# dotted\npolicy.block = ["bank.example"]  # wages\nsearch.limit = 5\n',
    '# inline\npolicy = { block = ["bank.example"] }  # wages\n',
    '[profiles.a.policy]\ntabs = "own"\n# between\n[policy]\nblock = ["bank.example"]  # wages\n'
    '[profiles.b.policy]\nmode = "ask"',
]
CHANGES = st.sampled_from(
    [
        (("timeout",), 7),
        (("theme",), "light"),
        (("search", "limit"), 9),
        (("search", "limit"), None),
        (("limits", "actions_per_day"), 3),
        (("policy", "mode"), "ask"),
        (("policy", "block"), None),
        (("profiles",), None),
        (("policy", "block"), ["bank.example", "shop.example"]),
        (("profiles", "a", "policy", "mode"), "read-only"),
        (("profiles", "c", "policy", "allow"), ["docs.example"]),
    ]
)


@given(st.sampled_from(LAYOUTS), st.lists(CHANGES, min_size=1, max_size=4))
def test_an_edit_changes_the_value_and_keeps_every_comment(written, changes):
    text = written
    for (*sections, name), value in changes:
        table = inner = tomllib.loads(text)
        for section in sections:
            inner = inner.setdefault(section, {})
        inner.pop(name, None) if value is None else inner.update({name: value})
        table = {key: value for key, value in table.items() if value != {}}
        text = toml_text.edited(text, table)
        assert tomllib.loads(text) == table
    for comment in (line.partition("#")[2] for line in written.split("\n")):
        assert comment in text


def test_resetting_the_policy_keeps_the_comments_around_it(fresh):
    fresh.configure(LAYOUTS[0])
    fresh("policy", "block", "shop.example")
    assert '"https://Mail.example/",  # as it was' in (fresh.config / "config.toml").read_text()
    assert fresh("policy", "reset")["policy"]["block"] == []
    text = (fresh.config / "config.toml").read_text()
    for comment in (
        "office laptop",
        "a slow line",
        "agreed in March",
        "Never these",
        "wages",
        "Five is",
    ):
        assert comment in text


@pytest.mark.parametrize("name", ["config.toml", "state.toml"])
def test_a_file_cut_anywhere_is_refused(tmp_path, name):
    hub = Hub(tmp_path)
    with hub.config.editing_table() as config:
        config.update(timeout=9, policy={"mode": "ask", "block": ["bank.example"]})
    with hub.state.editing() as state:
        state.paused, state.lock = True, "salt:digest"
    whole = (tmp_path / name).read_bytes().rstrip()
    for length in range(len(whole)):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(LsearchError, match=name):
            hub.settings()
    (tmp_path / name).write_bytes(whole)
    assert hub.settings().policy.mode == "ask" and hub.supervisor.paused


@pytest.mark.parametrize("name", ["config.toml", "state.toml", ".lsearch.toml"])
def test_an_empty_file_or_a_link_to_nothing_is_refused(tmp_path, name):
    hub, file = Hub(tmp_path), tmp_path / name
    hub.settings(str(tmp_path))
    file.symlink_to("elsewhere")
    with pytest.raises(LsearchError, match="is a link to something that is gone"):
        hub.settings(str(tmp_path))
    file.write_text("\ufeff\n")
    with pytest.raises(LsearchError, match="is empty"):
        hub.settings(str(tmp_path))


def test_every_project_above_a_folder_binds_it(tmp_path):
    (inner := tmp_path / "outer" / "inner").mkdir(parents=True)
    (inner.parent / ".lsearch.toml").write_text(
        'timeout = 1\napproval_timeout = 1\n[policy]\nmode = "read-only"\nallow = ["a.example"]'
    )
    (inner / ".lsearch.toml").write_text(
        'timeout = 2\n[policy]\nmode = "allow"\nallow = ["a.example", "b.example"]'
    )
    settings = Hub(tmp_path).settings(str(inner))
    assert (settings["timeout"], settings["approval_timeout"]) == (2, 1)
    assert settings.policy.mode == "read-only"
    rules = settings.policy.rules
    assert rules.refusal("https://b.example/") and not rules.refusal("https://a.example/")


def test_a_damaged_record_of_tabs_stops_a_connection(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run/tabs.json").touch()
    with pytest.raises(LsearchError, match=r"tabs\.json is damaged"):
        Hub(tmp_path).connection.saved_tabs.loaded()
