import json
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.core.hub import Hub
from lsearch_tui.storage.config import MODES, SETTINGS, interpret_config
from lsearch_tui.storage.toml_file import Mistake
from lsearch_tui.supervision.policy import Policy

CONFIG = '# Zoë\'s rules\n[policy]\nmode = "ask"\nblock = ["bank.example"]\n'


def settings_from(tmp_path, saved):
    (tmp_path / "config.toml").write_bytes(saved)
    return Hub(tmp_path).settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    policy = settings_from(tmp_path, CONFIG.replace("\n", newline).encode(encoding)).policy
    assert (policy.mode, policy.rules.block) == ("ask", (Site("bank.example"),))


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        (CONFIG.replace("block", "blok"), r"line 4: .*Did you mean policy\.block"),
        (CONFIG.replace("policy", "polcy"), r"line 2: .*Did you mean policy"),
        (CONFIG.replace('"ask"', "ask"), "line 3"),
        (CONFIG.replace('"ask"', '"never"'), "line 3: .*allow, ask-to-send, ask, read-only"),
        (CONFIG.replace("bank.example", "a b"), "line 4: Not a site"),
        ('\nmode = "ask"', r"line 2: .*Did you mean policy\.mode"),
        ("[profiles.work.policy]\n\ntabs = 1", "line 3"),
        ("version = 2", "newer"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, saved, complaint):
    with pytest.raises(LsearchError, match=rf"config\.toml.*{complaint}") as refusal:
        settings_from(tmp_path, saved.encode())
    assert refusal.value.code == "json_error"


keys = st.sampled_from(sorted({part for key in SETTINGS for part in key.split(".")} | {"profiles"}))
scalars = st.integers() | st.booleans() | st.sampled_from([*MODES, "own", "a.b", "*"]) | st.floats()
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(keys, values, max_size=2))
def test_any_table_is_a_config_or_a_named_mistake(table):
    try:
        config = interpret_config(table)
    except Mistake as mistake:
        assert mistake.key[0] in table
    else:
        assert Policy.of(config.values_for(None)).mode in MODES


sites = st.lists(st.sampled_from(["a.x", "b.x", "c.a.x"]).map(Site.parse), max_size=2).map(tuple)
caps = st.none() | st.integers(0, 3)
rules = st.builds(SiteRules, sites, sites.map(lambda s: (s,) if s else ()), st.booleans())
policies = st.builds(
    Policy, st.sampled_from([None, *MODES]), st.sampled_from(["all", "own"]), rules, caps, caps
)
URLS = ["https://a.x/", "https://b.x/", "https://c.a.x/", "https://d.x/", "file:///x"]


@given(policies, policies)
def test_a_project_can_only_tighten(personal, project):
    assert not personal.tightened_by(project).is_looser_than(personal)


@given(policies, policies)
def test_what_counts_as_no_looser_allows_nothing_more(before, after):
    if not after.is_looser_than(before):
        assert MODES.index(after.mode) >= MODES.index(before.mode)
        assert all(after.rules.refusal(url) for url in URLS if before.rules.refusal(url))


def test_a_project_file_sets_defaults_and_tightens(fresh):
    fresh.configure('[search]\nlimit = 7\n[policy]\nmode = "ask"\nblock = ["a.example"]')
    (fresh.home / ".lsearch.toml").write_text(
        '[search]\nlimit = 3\n[policy]\nmode = "allow"\nfiles = true\nblock = ["b.example"]'
    )
    settings = fresh("config", "get")["settings"]
    assert settings["search.limit"] == 3
    assert (settings["policy.mode"], settings["policy.files"]) == ("ask", False)
    assert settings["policy.block"] == ["a.example", "b.example"]
    (fresh.home / ".lsearch.toml").write_text('browser_path = "/bin/sh"')
    assert ".lsearch.toml, line 1" in fresh.fails("config", "get")["message"]


def test_config_is_written_privately_and_only_when_changed(fresh):
    fresh("policy", "show")
    assert not fresh.config.exists()
    assert fresh("config", "set", "read.publisher_markdown", "off")["value"] is False
    path = fresh.config / "config.toml"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert path.read_text().startswith("version = 1")
    assert fresh.fails("config", "set", "timeout", "soon")["code"] == "invalid_argument"


@pytest.mark.parametrize("name", ["config.toml", "state.toml", "journal.sqlite"])
def test_a_damaged_file_is_named_and_left_alone(fresh, name):
    fresh.config.mkdir()
    (damaged := fresh.config / name).write_text("= not this " * 100)
    error = fresh.fails(*(["journal"] if "sqlite" in name else ["policy", "block", "a.example"]))
    assert (error["code"], name in error["message"]) == ("json_error", True)
    assert fresh("disconnect")["disconnected"]
    assert ("error" in fresh("doctor")["selection"]) == name.endswith("toml")
    assert damaged.read_text() == "= not this " * 100


def test_local_searchs_choice_and_rules_carry_over_once(fresh, chrome):
    fresh.config.mkdir()
    old = {
        "config.json": {
            "endpoint": chrome.url,
            "target_id": None,
            "connection": {"mode": "endpoint"},
        },
        "profiles.json": {
            "profiles": {
                "agent": {"policy": {"block": ["bank.example"], "tabs": "all"}},
                "work": {
                    "connection": {"mode": "managed", "profile": "/old/work", "port": 9400},
                    "policy": {"allow": ["wiki.example"], "tabs": "own"},
                },
            }
        },
    }
    for name, content in old.items():
        (fresh.config / name).write_text(json.dumps(content))

    assert fresh("connect")["endpoint"]["websocket_url"] == chrome.url
    assert fresh.fails("tabs", "new", "bank.example")["code"] == "site_blocked"
    work = fresh("profile", "list")["profiles"][-1]
    assert (work["connection"]["profile"], work["policy"]["allow"]) == (
        "/old/work",
        ["wiki.example"],
    )
    fresh("policy", "reset")
    fresh("disconnect")
    assert fresh("policy", "show")["policy"]["block"] == []
    assert {name: json.loads((fresh.config / name).read_text()) for name in old} == old


def test_an_engine_that_does_not_exist_is_not_saved(fresh):
    assert "Did you mean bing?" in fresh.fails("config", "set", "search.engine", "bng")["message"]
    assert not (fresh.config / "config.toml").exists()
