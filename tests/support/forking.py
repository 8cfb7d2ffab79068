"""Running a command in a process of its own, without paying for Python's start each time."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import time

from tests.support import fork_server

# Python reads these as it starts, so a fork cannot be given others.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "LD_")
_SERVER = (sys.executable, "-P", fork_server.__file__)


def _start_variables(env):
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}


def _read_all(descriptors, timeout):
    """What each gives until it is closed."""
    ends, poll = time.monotonic() + timeout, select.poll()
    chunks, waiting = {each: [] for each in descriptors}, set(descriptors)
    for each in descriptors:
        poll.register(each, select.POLLIN)
    while waiting:
        if not (ready := poll.poll(max(ends - time.monotonic(), 0) * 1000)):
            raise TimeoutError(f"The command took over {timeout} s.")
        for each, _ in ready:
            chunks[each].append(chunk := os.read(each, 1 << 16))
            if not chunk:
                poll.unregister(each)
                waiting.remove(each)
    return [b"".join(chunks[each]) for each in descriptors]


class Forker:
    def __init__(self, env, size):
        self._variables = _start_variables(env)
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                [*_SERVER, str(theirs.fileno()), size, fork_server.ROOM],
                env=env,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                # Its copies inherit what Python makes of these: that they are pipes.
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )

    def close(self):
        self._orders.close()
        with self._server:
            self._server.kill()

    def run(self, args, env, cwd, stdin, timeout):
        """The finished process, or None if this command needs a Python of its own."""
        size, given = len(ascii((args, env, cwd))), stdin.encode()
        fits = size <= fork_server.MAX_ORDER_BYTES and len(given) <= select.PIPE_BUF
        if not fits or _start_variables(env) != self._variables:
            return None
        source, feed = os.pipe()
        os.write(feed, given)
        os.close(feed)
        ours, theirs = zip(*(os.pipe() for _ in range(2)), strict=True)
        ours += (fork_server.order(self._orders, args, env, cwd, [source, *theirs]),)
        with contextlib.ExitStack() as closing:
            for each in ours:
                closing.callback(os.close, each)
            for each in (source, *theirs):
                os.close(each)
            pid, *early = os.read(ours[-1], 64).split()
            try:
                out, err, status = _read_all(ours, timeout)
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
                raise
        texts = (it.decode().replace("\r\n", "\n").replace("\r", "\n") for it in (out, err))
        return subprocess.CompletedProcess(args, int(status or early[0]), *texts)
