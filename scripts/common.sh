# Sourced by the other scripts: makes the environment and installs system packages.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

have() { command -v "$1" >/dev/null 2>&1; }

find_python() {
  local name
  for name in python3 python3.14 python3.13 python3.12 python3.11; do
    if have "$name" && "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
      echo "$name"
      return
    fi
  done
  echo "lsearch needs Python 3.11 or later. Install it, then run this again." >&2
  return 1
}

# Installs Debian packages, asking first when not root. Fails, naming them, where it cannot.
install_packages() {
  local as_root=() answer=n
  if have apt-get && [ "$(id -u)" = 0 ]; then
    answer=y
  elif have apt-get && have sudo && [ -t 0 ]; then
    read -r -p "Install $* with sudo apt-get? [y/N] " answer
    as_root=(sudo)
  fi
  if [[ $answer != [yY]* ]]; then
    echo "Missing: $*. On Debian: sudo apt-get install $*" >&2
    return 1
  fi
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null </dev/null
}

# Installs the package of each PROGRAM:PACKAGE whose program is missing.
need_programs() {
  local pair missing=()
  for pair in "$@"; do
    PATH=$PATH:/usr/sbin have "${pair%%:*}" || missing+=("${pair##*:}")
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

# Builds .venv from the lock file, unless it is already current.
make_environment() {
  local wanted python
  wanted="$root $(cat "$root/pyproject.toml" "$root/requirements.lock" | cksum)"
  [ "$(cat "$venv/made-from" 2>/dev/null)" = "$wanted" ] && return
  echo "Making the environment in $venv" >&2
  if [ ! -x "$venv/bin/uv" ]; then
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    "$python" -m venv --clear "$venv"
  fi
  # The locked uv, since its options change between releases.
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --constraint "$root/requirements.lock" uv >&2
  # uv writes a console script that starts faster than an old pip's.
  "$venv/bin/uv" pip install --quiet --system-certs --compile-bytecode --python "$venv/bin/python" \
    --requirement "$root/requirements.lock" --editable "$root" >&2
  echo "$wanted" >"$venv/made-from"
}

need_browser() {
  "$venv/bin/python" -c '
import os, sys
from lsearch_tui.browser.drivers import driver_for
sys.exit(not driver_for("chromium").installed(os.environ))' || install_packages chromium
}

# Installs Biome and tsc from their lock file, unless they are already current.
need_js_tools() {
  local tools=$root/scripts/js wanted
  need_programs npm:npm
  wanted=$(cksum <"$tools/package-lock.json")
  [ "$(cat "$tools/node_modules/made-from" 2>/dev/null)" = "$wanted" ] && return
  echo "Installing Biome and tsc in $tools" >&2
  (cd "$tools" && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund >&2)
  echo "$wanted" >"$tools/node_modules/made-from"
}

# Runs a module of tests/bench in the caller's folder, where the paths in its arguments start.
run_trial() {
  make_environment
  need_browser
  PYTHONPATH=$root exec "$venv/bin/python" -P -m "tests.bench.$1" "${@:2}"
}
