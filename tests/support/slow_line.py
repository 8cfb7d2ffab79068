"""A proxy before a browser, which makes each round trip take longer."""

import contextlib
import queue
import socket
import threading
import time


class SlowLine:
    """All that the browser says arrives `seconds` late, and in order."""

    def __init__(self, port):
        self.seconds = 0.0
        self._browser = ("127.0.0.1", port)
        self._door = socket.create_server(("127.0.0.1", 0))
        self.port = self._door.getsockname()[1]
        _in_thread(self._accept)

    def close(self):
        self._door.close()

    def _accept(self):
        near = self._door.accept()[0]
        far = socket.create_connection(self._browser)
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _in_thread(self._accept)
        _in_thread(self._carry, near, far, lambda: 0)
        self._carry(far, near, lambda: self.seconds)

    def _carry(self, source, sink, delay):
        under_way = queue.SimpleQueue()

        def deliver():
            while (parcel := under_way.get())[1]:
                time.sleep(max(0, parcel[0] - time.monotonic()))
                sink.sendall(parcel[1])
            sink.shutdown(socket.SHUT_WR)

        _in_thread(deliver)
        try:
            while chunk := source.recv(1 << 20):
                under_way.put((time.monotonic() + delay(), chunk))
        finally:
            under_way.put((0, b""))


def _in_thread(work, *args):
    def run():
        with contextlib.suppress(OSError):
            work(*args)

    threading.Thread(target=run, daemon=True).start()
