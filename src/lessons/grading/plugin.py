"""What pytest loads. Without --nbval it adds its options and does nothing else."""

import pytest

NAME = "lessons-grader"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lessons", "grading lesson notebooks, with --nbval")
    group.addoption("--gradebook", metavar="FILE", help="write a CSV row for every hand-in")
    group.addoption("--reports", metavar="FOLDER", help="write feedback sheets and a class page")
    group.addoption(
        "--zip-encoding", metavar="NAME", help="the code page of names in a Windows zip, e.g. cp852"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py among the hand-ins would run in the teacher's own process."""
    options = early_config.known_args_namespace
    if getattr(options, "gradebook", None) or getattr(options, "reports", None):
        options.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    nbval = config.getoption("nbval", False) or config.getoption("nbval_lax", False)
    if config.option.gradebook or config.option.reports:
        if not nbval:
            raise pytest.UsageError("--gradebook and --reports need --nbval.")
        from lessons.grading.whole_class import WholeClass

        config.pluginmanager.register(WholeClass(config), NAME)
    elif nbval:
        from lessons.grading.scoring import Scoring

        config.pluginmanager.register(Scoring(config), NAME)
