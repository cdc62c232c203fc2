"""Sets up a virtual environment beside this file, then starts the course or runs the tests.

python run.py start [FOLDER] [options]
python run.py grade HANDINS [options]
python run.py term GRADEBOOKS
python run.py new NAME, and then build NAME
python run.py site FOLDER, and then preview FOLDER
python run.py test [pytest's options]
"""

import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = ("start", "grade", "term", "new", "build", "site", "preview")  # Those of `lessons`.
# What to tell the user when a failed installation's output matches a pattern. The first one counts.
ADVICE = {
    r"Long Path|WinError 206|name too long": (
        "A path in this folder is too long for your system. Delete .venv, move the folder to a "
        "shorter path (on Windows, such as C:\\lessons), and try again."
    ),
    r"ensurepip": "On Debian or Ubuntu, install the package python3-venv.",
    r"Connection|ProxyError|SSLError|timed out|from versions: none": "Check your network.",
}


def install(extras: str) -> None:
    """Install the course into .venv, with extras such as "[test]", unless it is there already.

    It is installed again if pyproject.toml changes or the folder moves. Other starts work offline.
    """
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = bytes(HERE) + (HERE / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, the first time only.", flush=True)
    try:
        if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")  # As -m venv does.
        pip = [PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"]
        subprocess.check_output(pip, cwd=HERE, stderr=subprocess.STDOUT)
    except OSError as error:
        sys.exit(failure_message(str(error)))
    except subprocess.CalledProcessError as error:
        output = (error.output or b"").decode(errors="replace")
        sys.exit(failure_message(f"{error}\n{output}"))
    stamp.write_bytes(wanted)


def failure_message(details: str) -> str:
    """Return the message for a failed installation, with advice if `details` show a known cause."""
    message = f"The installation failed: {details.strip()}"
    for pattern, advice in ADVICE.items():
        if re.search(pattern, details):
            return f"{message}\n\n{advice}"
    return message


def run_module(*arguments: str) -> None:
    """Run `python -m ARGUMENTS` with the Python in .venv, and exit when it does."""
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
        run_module("pytest", "--nbval", *workers, "-m", "not other_front_ends", *arguments[1:])
    elif arguments[:1] and arguments[0] in COMMANDS:
        install("")
        run_module("lessons_teacher", *arguments)
    sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
