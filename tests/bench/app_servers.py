"""Four real web apps on loopback. Each judges one job by the data that it has stored."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from tests.support.waiting import until

ROOT = Path(tempfile.gettempdir()) / "lsearch-apps"
USER, PASSWORD = "marit", "Tide-table-4471"
FUNCTION = """def total(prices):
    result = 0
    for price in prices:
        if price > 0:
            result += price
    return result"""


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr, **options)


def pip(home, *packages):
    run(sys.executable, "-m", "venv", home)
    run(home / "bin/pip", "install", "--quiet", *packages)


def rows(database, query):
    with contextlib.closing(
        sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=30)
    ) as db:
        return db.execute(query).fetchall()


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


class Gitea:
    @staticmethod
    def install(home):
        run("micromamba", "create", "-y", "-q", "-p", home, "-c", "conda-forge", "gitea=1.25.5")

    @staticmethod
    def start(home, data, port):
        (data / "app.ini").write_text(
            f"[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nROOT_URL=http://127.0.0.1:{port}/\n"
            f"DISABLE_SSH=true\nOFFLINE_MODE=true\n"
            f"[database]\nDB_TYPE=sqlite3\nPATH={data}/gitea.db\n"
            f"[repository]\nROOT={data}/repos\n[security]\nINSTALL_LOCK=true\n"
            "[cron.update_checker]\nENABLED=false\n"
        )
        options = {"env": {"HOME": str(data), "PATH": f"{home}/bin:{os.defpath}"}}
        if os.geteuid() == 0:  # Gitea does not run as root.
            run("chown", "-R", "nobody", data)
            options |= {"user": "nobody", "group": 65534, "extra_groups": []}
        return [
            home / "bin/gitea",
            "web",
            "--work-path",
            data,
            "--config",
            data / "app.ini",
        ], options

    @staticmethod
    def check(data, answer):
        def stored(branch):
            git = [
                "git",
                "--git-dir",
                data / f"repos/{USER}/ledger.git",
                "show",
                f"{branch}:total.py",
            ]
            return subprocess.run(git, capture_output=True, text=True).stdout.rstrip()

        pulls = "select name, head_branch, base_branch from pull_request p"
        pulls += " join issue i on i.id = p.issue_id"
        return {
            "total.py on main": (stored("main"), FUNCTION),
            "total.py on refunds": (stored("refunds"), FUNCTION.replace("> 0", "!= 0")),
            "pull requests": (
                rows(data / "gitea.db", pulls),
                [("Count refunds", "refunds", "main")],
            ),
        }


class Jupyter:
    @staticmethod
    def install(home):
        pip(home, "jupyterlab==4.7.0", "ipykernel==7.4.0")

    @staticmethod
    def start(home, data, port):
        (data / "files").mkdir()
        settings = data / "config/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text(
            '{"fetchNews": "false", "checkForUpdates": false}'
        )
        env = {
            "JUPYTER_CONFIG_DIR": f"{data}/config",
            "JUPYTER_DATA_DIR": f"{data}/state",
            "HOME": str(data),
        }
        return [
            home / "bin/jupyter-lab",
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--IdentityProvider.token={PASSWORD}",
            "--LabApp.extension_manager=readonly",
            data / "files",
        ], {"env": os.environ | env}

    @staticmethod
    def check(data, answer):
        file = data / "files/ledger.ipynb"
        cells = json.loads(file.read_text())["cells"] if file.exists() else []
        source = "\n".join("".join(cell["source"]) for cell in cells)
        outputs = [out for cell in cells for out in cell.get("outputs", [])]
        shown = [
            "".join(out.get("text") or out.get("data", {}).get("text/plain", "")).strip()
            for out in outputs
        ]
        return {
            "notebooks": ([f.name for f in (data / "files").glob("*.ipynb")], ["ledger.ipynb"]),
            "function": (source.strip()[: len(FUNCTION)], FUNCTION),
            "last output": (shown[-1:], ["42"]),
        }


class Wagtail:
    path = "/admin/"
    MODEL = """
from wagtail.fields import RichTextField

class NoticePage(Page):
    summary = models.CharField(max_length=40)
    body = RichTextField()
    content_panels = Page.content_panels + ["summary", "body"]
    template = "home/home_page.html"
"""

    @staticmethod
    def install(home):
        pip(home, "wagtail==8.1.1")
        Wagtail.make_site(home)

    @staticmethod
    def make_site(home):
        site = home / "site"
        shutil.rmtree(site, ignore_errors=True)
        site.mkdir()
        run(home / "bin/wagtail", "start", "harbour", site)
        with open(site / "home/models.py", "a") as models:
            models.write(Wagtail.MODEL)
        (site / "harbour/settings/local.py").write_text(
            "WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n"
        )
        admin = [
            "createsuperuser",
            "--noinput",
            "--username",
            USER,
            "--email",
            f"{USER}@example.test",
        ]
        for words in (["makemigrations"], ["migrate", "-v0"], admin):
            env = os.environ | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
            run(home / "bin/python", "manage.py", *words, cwd=site, env=env)

    @staticmethod
    def start(home, data, port):
        shutil.copytree(home / "site", data, dirs_exist_ok=True)
        return [
            home / "bin/python",
            "manage.py",
            "runserver",
            "--noreload",
            f"127.0.0.1:{port}",
        ], {}

    @staticmethod
    def check(data, answer):
        query = "select title, live, summary, body from home_noticepage"
        query += " join wagtailcore_page on id = page_ptr_id"
        pages = rows(data / "db.sqlite3", query)
        body = pages[0][3] if pages else ""
        return {
            "pages": (
                [page[:3] for page in pages],
                [("Winter hours", 1, "Shorter days from November")],
            ),
            "bold words": ("The office closes at <b>four</b>" in body, True),
            "list items": (
                re.findall(r"<li[^>]*>(.*?)</li>", body),
                ["Fuel until three", "Showers all day"],
            ),
        }


class Streamlit:
    APP = """
import json
import streamlit as st

RATES = {"North quay": 31, "Old basin": 24, "Fuel dock": 47}
st.title("Berth quote")
st.dataframe({"Berth": list(RATES), "Per night": list(RATES.values())})
nights = st.slider("Nights", 1, 30, 3)
berth = st.selectbox("Berth", list(RATES))
boat = st.text_input("Boat name")
if st.button("Get quote"):
    price = nights * RATES[berth] + 7 * len(boat)
    with open("quotes.jsonl", "a") as quotes:
        print(json.dumps([nights, berth, boat]), file=quotes)
    st.metric("Quote", price)
"""

    @staticmethod
    def install(home):
        pip(home, "streamlit==1.69.0")

    @staticmethod
    def start(home, data, port):
        (data / "app.py").write_text(Streamlit.APP)
        return [
            home / "bin/streamlit",
            "run",
            "app.py",
            "--server.address=127.0.0.1",
            f"--server.port={port}",
            "--server.headless=true",
            "--server.fileWatcherType=none",
            "--browser.gatherUsageStats=false",
        ], {"env": os.environ | {"HOME": str(data)}}

    @staticmethod
    def check(data, answer):
        return {
            "last quote": (lines(data / "quotes.jsonl")[-1:], [[12, "Old basin", "Petrel"]]),
            "--answer": (answer, "330"),
        }


def _answers(url):
    with contextlib.suppress(OSError):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(url, timeout=60).close()
        return True
    return False


@contextlib.contextmanager
def running(app):
    """Its address, and the folder of its fresh data. A pinned version is installed once."""
    home = ROOT / app.__name__.lower()
    if not (home / "done").exists():
        shutil.rmtree(home, ignore_errors=True)
        app.install(home)
        (home / "done").touch()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}{getattr(app, 'path', '/')}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        data = Path(folder)
        command, options = app.start(home, data, port)
        with open(data / "server.log", "w") as log:
            how = {"cwd": data, "stdout": log, "stderr": log, "start_new_session": True}
            process = subprocess.Popen(command, **how, **options)
        try:
            until(lambda: process.poll() is not None or _answers(url), 180)
            assert process.poll() is None, (data / "server.log").read_text()
            yield url, data
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            process.wait(60)
