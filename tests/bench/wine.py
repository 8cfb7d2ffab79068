"""Windows' Python under Wine, with lsearch installed from a wheel. It is kept inside .venv."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = Path(sys.prefix, "windows")
SCRIPTS = FOLDER / "venv/Scripts"
PACKAGES = FOLDER / "venv/Lib/site-packages"
ENV = {
    "PATH": os.environ["PATH"],
    "HOME": str(FOLDER),
    "LANG": "C.UTF-8",
    "WINEPREFIX": str(FOLDER / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=",
}
_UV = str(Path(sys.executable).with_name("uv"))
# Rust's standard library needs this function, which Wine 8 lacks.
_PROCESS_PRNG = """
int __stdcall SystemFunction036(void *buffer, unsigned long size);
__declspec(dllexport) int __stdcall ProcessPrng(void *buffer, unsigned long long size) {
  return SystemFunction036(buffer, size) & 0xff;
}
"""
# Wine lets this pass, and Windows does not.
_STRICT_WINSOCK = """
import socket

def recv(self, size, flags=0):
    if flags & socket.MSG_WAITALL and self.gettimeout() is not None:
        raise OSError(10045, "The attempted operation is not supported")
    return super(socket.socket, self).recv(size, flags)

socket.socket.recv = recv
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _run(*command, **how):
    how.setdefault("input", b"")
    subprocess.run([*map(str, command)], check=True, **how)


def _wine(*command):
    # Wine's Python cannot start with a file as its output.
    done = subprocess.run(["wine", *map(str, command)], env=ENV, input=b"", capture_output=True)
    assert done.returncode == 0, (command, done.stdout, done.stderr)


@contextmanager
def running():
    """Wine's own processes start first, or they would hold the first command's pipes."""
    Path(ENV["WINEPREFIX"]).mkdir(parents=True, exist_ok=True)
    quiet = {"env": ENV, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _run("wineserver", "--persistent", **quiet)
    try:
        _run("wine", "winecfg", "-v", "win10", **quiet)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=ENV)


def _make_venv():
    library = Path(ENV["WINEPREFIX"], "drive_c/windows/system32/bcryptprimitives.dll")
    compiler = ("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "-x", "c", "-", "-ladvapi32")
    _run(*compiler, input=_PROCESS_PRNG.encode())
    base = FOLDER / "python"
    create = ("micromamba", "create", "--quiet", "--yes", "--prefix", base, "--platform", "win-64")
    _run(*create, "--channel", "conda-forge", "python=3.11")  # 3.12 crashes Wine 8.
    _wine(base / "python.exe", "-m", "venv", windows_path(FOLDER / "venv"))


def install():
    """uv fetches the dependencies. Windows' pip checks them, and makes lsearch.exe."""
    if not (SCRIPTS / "pip.exe").exists():
        _make_venv()
    (PACKAGES / "sitecustomize.py").write_text(_STRICT_WINSOCK)
    locked = (ROOT / "requirements.lock").read_text()
    # NumPy 2 crashes Wine 8.
    (pins := FOLDER / "pins.txt").write_text(re.sub(r"(?m)^numpy==.*", "numpy<2", locked))
    _run(
        *(_UV, "pip", "install", "--quiet", "--system-certs", "--python", sys.executable),
        *("--python-platform", "windows", "--python-version", "3.11", "--target", PACKAGES),
        *("--requirement", ROOT / "pyproject.toml", "--constraint", pins),
    )
    pip = (SCRIPTS / "python.exe", "-m", "pip", "--disable-pip-version-check")
    with tempfile.TemporaryDirectory() as built:
        _run(_UV, "build", "--quiet", "--system-certs", "--wheel", "--out-dir", built, ROOT)
        (wheel,) = Path(built).glob("*.whl")
        _wine(*pip, "uninstall", "--yes", "lsearch-tui")
        _wine(*pip, "install", "--no-index", "--no-compile", windows_path(wheel))
