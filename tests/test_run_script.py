"""run.py's advice when its installation fails. pip and venv are stand-ins here."""

import errno
import os
import subprocess

import pytest

import run
from lessons_teacher import cli

NO_NETWORK = (
    "WARNING: Retrying after connection broken by 'NewConnectionError(...)'\n"
    "ERROR: Could not find a version that satisfies the requirement hatchling (from versions: none)"
)
LONG_PATH = (
    "ERROR: Could not install packages due to an OSError: [Errno 2] No such file or directory\n"
    "HINT: This error might have occurred since this system does not have Windows Long Path "
    "support enabled."
)


def pip_failure(output):
    return subprocess.CalledProcessError(1, "pip", output.encode())


@pytest.fixture
def message_for(monkeypatch, tmp_path):
    """Return what run.py says when its installation raises this error."""

    def message_for(error):
        def fail(*_arguments, **_options):
            raise error

        monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
        monkeypatch.setattr(run.venv, "create", lambda *_arguments, **_options: None)
        monkeypatch.setattr(subprocess, "check_output", fail)
        with pytest.raises(SystemExit) as raised:
            run.install("")
        return str(raised.value)

    return message_for


@pytest.mark.parametrize(
    "error",
    [
        pip_failure(LONG_PATH),
        pip_failure(f"WARNING: Retrying after 'ConnectionResetError'\n{LONG_PATH}"),
        pip_failure("ERROR: [WinError 206] Der Dateiname oder die Erweiterung ist zu lang"),
        OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG)),
    ],
)
def test_a_path_that_is_too_long_is_not_blamed_on_the_network(message_for, error):
    message = message_for(error)
    assert "move the folder to a shorter path" in message
    assert "network" not in message


def test_a_failed_connection_is_blamed_on_the_network(message_for):
    assert message_for(pip_failure(NO_NETWORK)).endswith("Check your network.")


def test_a_missing_ensurepip_names_debians_package(message_for):
    error = subprocess.CalledProcessError(1, ["python", "-m", "ensurepip"])
    assert message_for(error).endswith("python3-venv.")


def test_an_unknown_failure_shows_pips_words_and_guesses_nothing(message_for):
    assert message_for(pip_failure("No space left on device")).endswith("No space left on device")


def test_every_command_of_the_package_is_passed_on(capsys):
    with pytest.raises(SystemExit):
        cli.main(["--help"])
    assert f"{{{','.join(run.COMMANDS)}}}" in capsys.readouterr().out
