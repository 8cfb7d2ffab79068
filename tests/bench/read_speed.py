"""Time `read` of an article against bare navigation: python -m tests.bench.read_speed"""

import subprocess
import sys
import time
from statistics import median

from lsearch_tui.base.deadline import Deadline
from tests.bench.read_support import browser, connected, driven, shared_folder

ROUNDS = 60


def timed(work):
    started = time.perf_counter()
    work()
    elapsed = time.perf_counter() - started
    time.sleep(0.1)  # so that none pays for the browser's clearing up after another
    return elapsed * 1000


def main():
    command = [sys.executable, shared_folder(__doc__) / "gauntlet" / "serve.py", "--port", "0"]
    deadline = Deadline(900)
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        browser() as chrome,
        connected(chrome) as lsearch,
        driven(chrome, deadline) as tab,
    ):
        try:
            origin = next(word for word in server.stdout.readline().split() if "://" in word)
            url = origin.rstrip("/") + "/article"
            works = {
                "python": lambda: subprocess.run([sys.executable, "-c", "pass"], check=True),
                "navigation": lambda: tab.navigate(url, deadline),
                "read": lambda: lsearch.run("read", url).check_returncode(),
            }
            rounds = [{name: timed(work) for name, work in works.items()} for _ in range(ROUNDS)]
        finally:
            server.kill()
    times = {name: median(one[name] for one in rounds[5:]) for name in works}
    print(", ".join(f"{name} {ms:.0f} ms" for name, ms in times.items()))
    print(f"{(times['read'] - times['python']) / times['navigation']:.2f}x bare navigation")


if __name__ == "__main__":
    main()
