"""A real gnome-keyring on a private session bus."""

import contextlib
import os
import shutil
import subprocess

import psutil
import pytest

from tests.support.browsers import end_process
from tests.support.waiting import until

_SCRIPT = """
printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
echo "$DBUS_SESSION_BUS_ADDRESS"
wait
"""


def _is_unlocked(address):
    from jeepney import DBusAddress, message_bus, new_method_call
    from jeepney.io.blocking import open_dbus_connection

    with open_dbus_connection(address) as bus:
        # Asking any sooner would have the bus start a second, locked keyring.
        if not bus.send_and_get_reply(message_bus.NameHasOwner("org.freedesktop.secrets")).body[0]:
            return False
        service = DBusAddress(
            "/org/freedesktop/secrets", "org.freedesktop.secrets", "org.freedesktop.Secret.Service"
        )
        reply = bus.send_and_get_reply(new_method_call(service, "ReadAlias", "s", ("default",)))
        return reply.body[0].startswith("/org")


def daemon_of(env):
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    with open_dbus_connection(env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        asking = message_bus.GetConnectionUnixProcessID("org.freedesktop.secrets")
        return psutil.Process(bus.send_and_get_reply(asking).body[0])


@contextlib.contextmanager
def running_keyring(home):
    """Yields the variables that lead a program to it."""
    if not (shutil.which("dbus-run-session") and shutil.which("gnome-keyring-daemon")):
        pytest.skip("gnome-keyring or dbus-run-session is not installed")
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    with subprocess.Popen(
        ["dbus-run-session", "sh", "-c", _SCRIPT],
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as session:
        try:
            address = session.stdout.readline().strip()
            until(lambda: _is_unlocked(address))
            yield {"DBUS_SESSION_BUS_ADDRESS": address}
        finally:
            end_process(session.pid)
