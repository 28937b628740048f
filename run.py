"""Set pyotlogic up in .venv, if that is not done yet, and run a command there. It needs only Python.

python run.py pyotlogic verify examples
python run.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

TOP = Path(__file__).resolve().parent
ENVIRONMENT = TOP / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extra: str) -> None:
    stamp, wanted = ENVIRONMENT / f"{extra}.installed", (TOP / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"]
    if subprocess.call(install, cwd=TOP, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pyotlogic needs Python 3.11 or later.")
    if not words:
        sys.exit(__doc__)
    set_up("all" if words[0] == "pyotlogic" else "dev")
    try:
        return subprocess.call([str(PROGRAMS / words[0]), *words[1:]])
    except FileNotFoundError:
        sys.exit(f'There is no command "{words[0]}". Try: python run.py pyotlogic --help')
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
