"""A process that has imported the program, and forks a copy to run each command.

Its arguments are a socket's descriptor, "thin" or "whole", and room for a copy's command line.
It imports little of its own, since each fork pays for what it holds.
"""

import contextlib
import gc
import marshal
import os
import signal
import socket
import sys

from lsearch_tui.cli.main import main

MAX_ORDER_BYTES = 1 << 15
ROOM = " " * 1000
COLD_READER = "TESTS_COLD_READER"  # Most short-lived helpers never read a document.


def load_whole():
    """What the helper imports, and a command that has no helper to relay to."""
    import importlib

    from lsearch_tui.cli import program, view

    for name in ("cli.local", "helper.process", "browser.cdp.browser", "browser.cdp.chromium"):
        importlib.import_module(f"lsearch_tui.{name}")
    for name in ("filelock", "psutil", "runpy"):
        importlib.import_module(name)
    program.commands()
    view.views()


def order(orders, args, env, cwd, streams):
    """Ask for a copy. The pipe that is returned gives its process id, then its status."""
    reports, theirs = os.pipe()
    words = marshal.dumps((args, dict(env), str(cwd)))
    socket.send_fds(orders, [words], [*streams, theirs, orders.fileno()])
    os.close(theirs)
    return reports


def fork_helpers(orders):
    """Have the helper that this command may start be a copy as well."""
    import subprocess
    import types

    from lsearch_tui.helper import lifecycle

    def start(args, *, env, cwd, **_):
        ours, theirs = os.pipe()
        with open(os.devnull, "rb") as nothing:
            reports = order(orders, args, env, cwd, [nothing.fileno(), theirs, theirs])
        os.close(theirs)
        return types.SimpleNamespace(stdout=os.fdopen(ours, "rb"), wait=os.fdopen(reports).read)

    lifecycle.subprocess = types.SimpleNamespace(**{**vars(subprocess), "Popen": start})


def show_as(args):
    """The program finds its helper by the command line that Linux shows for it."""
    with open("/proc/self/stat") as stat:
        start, end = map(int, stat.read().rpartition(")")[2].split()[45:47])
    rest = os.fsencode("".join(f"\0{word}" for word in args[1:]) + "\0")
    with open("/proc/self/mem", "r+b", buffering=0) as memory:
        memory.seek(start)
        memory.write((os.fsencode(args[0]).ljust(end - start - len(rest)) + rest)[: end - start])


def become(words, streams):
    """Take on all that `subprocess` would have given a new process."""
    sys.argv, env, cwd = marshal.loads(words)
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)


def serve(orders):
    """Returns only in a copy, with a socket for orders of its own."""
    reports = {}

    def report(pid, number):
        with contextlib.suppress(BrokenPipeError):
            os.write(reports[pid], b"%d\n" % number)

    def reap(*_):
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                report(ended[0], os.waitstatus_to_exitcode(ended[1]))
                os.close(reports.pop(ended[0]))

    signal.signal(signal.SIGCHLD, reap)
    while True:
        words, descriptors, *_ = socket.recv_fds(orders, 2 * MAX_ORDER_BYTES, 5)
        if not words:
            os._exit(0)
        *streams, channel, client = descriptors
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        if not (pid := os.fork()):
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
            for descriptor in (orders.detach(), channel, *reports.values()):
                os.close(descriptor)
            become(words, streams)
            os.set_inheritable(client, False)
            return client
        reports[pid] = channel
        report(pid, pid)
        for descriptor in (*streams, client):
            os.close(descriptor)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])


def run():
    forks_helpers = False
    if sys.argv[2] == "whole":
        load_whole()
        with contextlib.suppress(OSError):  # Some kernels forbid it.
            show_as(sys.orig_argv)
            forks_helpers = True
    gc.freeze()
    orders = socket.socket(fileno=serve(socket.socket(fileno=int(sys.argv[1]))))
    if sys.argv[1:3] == ["-P", "-m"]:
        import runpy

        orders.close()
        if COLD_READER in os.environ:
            sys.modules["lsearch_tui.reading.worker"].warm = lambda: None
        show_as(sys.argv)
        sys.argv = sys.argv[3:]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        return 0
    if forks_helpers:
        fork_helpers(orders)
    return main()


if __name__ == "__main__":
    sys.exit(run())
