"""The wire format: frames of a kind byte, a four-byte length and a payload.

A connection carries one request, and closing it cancels that request. The requests for `pause`,
`status` and `disconnect` go to helpers of any version, so their form never changes. The thin
command uses this module, so it imports nothing.
"""

from lsearch_tui import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket

VERSION = f"{__version__}/1".encode()
MAX_PAYLOAD = 256 * 1024 * 1024

# From a client. A request's payload begins with VERSION and a NUL.
COMMAND_LINE = b"C"  # NUL-separated: folder, terminals, number of variables, variables, arguments
REQUEST = b"R"  # JSON
TASK_DONE = b"k"
# From the helper:
PATIENCE = b"a"  # seconds to wait for it; the first also says that the request was accepted
TASK = b"q"  # NUL-separated: name, argument, data
SENDING = b"i"  # input or a write is about to leave for the page
STDOUT = b"o"
STDERR = b"e"
NOTICE = b"n"  # JSON
PICTURE = b"p"
# The helper's last word:
EXIT = b"x"
RUN_IT_YOURSELF = b"l"
RESULT = b"r"  # JSON
OTHER_VERSION = b"v"
# From either: an error, as JSON.
FAILURE = b"f"


def send(connection: "socket", kind: bytes, payload: bytes = b"") -> None:
    connection.sendall(kind + len(payload).to_bytes(4, "big") + payload)


def exactly(connection: "socket", size: int) -> bytes:
    parts = []
    while size:
        if not (part := connection.recv(min(size, 1 << 20))):
            raise ConnectionResetError("closed")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def receive(connection: "socket") -> tuple[bytes, bytes]:
    head = exactly(connection, 5)
    if (size := int.from_bytes(head[1:], "big")) > MAX_PAYLOAD:
        raise ConnectionAbortedError("frame too long")
    return head[:1], exactly(connection, size)
