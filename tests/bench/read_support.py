"""What the reading benchmarks share: the installed program on a browser, and pages to read."""

import argparse
import functools
import importlib.util
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.browsers import confined_chromium, start_chrome
from tests.support.program import Lsearch

PATIENT = ("--timeout", 120_000)  # a busy machine is not a wrong answer


def corpus_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder with score.py, pages/ and truth/")
    return parser.parse_args().corpus


def load_script(path):
    if not path.exists():
        sys.exit(f"{path} is absent")
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location(path.stem, path)
    sys.modules[path.stem] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def browser():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        chrome = start_chrome(confined_chromium(Path(folder)), Path(folder, "profile"))
        try:
            yield chrome
        finally:
            chrome.kill()


@contextmanager
def connected(chrome):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        lsearch = Lsearch(Path(folder, "home"))
        try:
            lsearch("connect", chrome.port)
            yield lsearch
        finally:
            lsearch.close()


@contextmanager
def driven(chrome, deadline):
    """A tab of the browser, with no helper in between."""
    from lsearch_tui.browser.cdp.chromium import ChromiumDriver
    from lsearch_tui.browser.driver import Listener

    driver = ChromiumDriver()
    link = driver.connect(driver.locate(str(chrome.port), {}, deadline), Listener(), deadline)
    try:
        yield link.new_tab(deadline)
    finally:
        link.disconnect()


@contextmanager
def corpus(root, scorer=None):
    """The corpus's scorer, and each of its pages with its address."""
    scorer = scorer or load_script(root / "score.py")
    with scorer.serve(root) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        yield scorer, {page: f"{origin}/{page.id}.html" for page in scorer.load(root)}
        server.shutdown()


@contextmanager
def served(folder):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    handler = functools.partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
