"""Sets up a virtual environment beside this file, then starts the course or runs the tests.

python run.py start [FOLDER] [options]
python run.py grade HANDINS [options]
python run.py new NAME, and then build NAME
python run.py site FOLDER, and then preview FOLDER
python run.py test [pytest's options]
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only if pyproject.toml has changed or the folder has moved: later starts work offline."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = bytes(HERE) + (HERE / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, the first time only.", flush=True)
    try:
        if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")  # As -m venv does.
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=HERE, check=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"The installation failed: {error}\n"
            "Check your network. On Debian or Ubuntu, also install the package python3-venv."
        )
    stamp.write_bytes(wanted)


def hand_over(*arguments: str) -> None:
    command = [str(PYTHON), "-P", "-m", *arguments]  # -P: a student's random.py is not imported.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    if os.name == "posix":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the child to handle.
    sys.exit(subprocess.call(command))


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(HERE)
        # One more than there are cores, since many tests mostly wait.
        workers = [f"-n{min((os.cpu_count() or 1) + 1, 4)}", "--no-loadscope-reorder"]
        hand_over("pytest", "--nbval", *workers, "-m", "not other_front_ends", *arguments[1:])
    elif arguments[:1] and arguments[0] in ("start", "grade", "new", "build", "site", "preview"):
        install("")
        hand_over("lessons", *arguments)
    sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
