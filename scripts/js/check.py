"""Runs Biome on every script that is not exempt, and tsc on those of them in the package.

With --write, Biome first mends what it safely can.
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TOOLS = HERE / "node_modules"
PACKAGE = ROOT / "lsearch_tui"


def checked_scripts() -> list[Path]:
    exempt = set((HERE / "exempt.txt").read_text().splitlines()[1:])
    found = [
        path
        for folder in (PACKAGE, ROOT / "tests", ROOT / "scripts")
        for path in sorted(folder.rglob("*.*[jt]s"))
        if path.suffix in (".js", ".mjs", ".cjs", ".ts") and "node_modules" not in path.parts
    ]
    # Otherwise a new script could take an exempt one's name, and go unchecked.
    names = [path.name for path in found]
    if unclear := sorted(name for name in exempt if names.count(name) != 1):
        sys.exit(f"Each name in scripts/js/exempt.txt must be one file's, unlike {unclear}")
    return [path for path in found if path.name not in exempt]


def main() -> int:
    scripts = checked_scripts()
    typed = [str(path) for path in scripts if path.is_relative_to(PACKAGE) or path.suffix == ".ts"]
    project = TOOLS / "tsconfig.json"
    project.write_text(json.dumps({"extends": "../tsconfig.json", "files": typed}))
    biome = ["check", "--error-on-warnings", *sys.argv[1:], *scripts]
    commands = ([TOOLS / ".bin/biome", *biome], [TOOLS / ".bin/tsc", "--project", project])
    return max(abs(subprocess.run(command, cwd=HERE).returncode) for command in commands)


if __name__ == "__main__":
    sys.exit(main())
