"""What pytest loads. Without --nbval it adds its options and does nothing else."""

import pytest

from lessons.grading.options import declare


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lessons", "grading lesson notebooks, with --nbval")
    declare(group.addoption)


def _grades_a_class(options: object) -> bool:
    return any(
        getattr(options, name, None)
        for name in ("gradebook", "reports", "json", "roster", "upload")
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py among the hand-ins would run in the teacher's own process."""
    if _grades_a_class(early_config.known_args_namespace):
        early_config.known_args_namespace.noconftest = True


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    nbval = config.getoption("nbval", False) or config.getoption("nbval_lax", False)
    if _grades_a_class(config.option):
        if not nbval:
            raise pytest.UsageError("Grading a class needs --nbval.")
        from lessons.grading.pytest_plugin.whole_class import WholeClass

        config.pluginmanager.register(WholeClass(config))
    elif nbval:
        from lessons.grading.pytest_plugin.collecting import LooseNotebooks

        config.pluginmanager.register(LooseNotebooks(config))
