"""The entry point of the pytest plugin. Without --nbval it adds its options and nothing else.

Every run of pytest loads this module, so the grader is imported only once it is needed.
"""

import pytest

from lessons.grading.cli_options import add_options


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lessons", "grading lesson notebooks, with --nbval")
    add_options(group.addoption)


def _grades_a_class(options: object) -> bool:
    """Whether an option asks for a whole class's results, such as a gradebook."""
    names = ("gradebook", "reports", "json", "roster", "upload", "marks")
    return any(getattr(options, name, None) for name in names)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Load no conftest.py when grading a class: a student's would run in the teacher's process."""
    if _grades_a_class(early_config.known_args_namespace):
        early_config.known_args_namespace.noconftest = True


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Under --nbval, register the plugin for a whole class, or else the one for single notebooks.

    An option such as --gradebook asks for a whole class, and raises UsageError without --nbval.
    """
    nbval = config.getoption("nbval", False) or config.getoption("nbval_lax", False)
    if _grades_a_class(config.option):
        if not nbval:
            raise pytest.UsageError("Grading a class needs --nbval.")
        from lessons.grading.pytest_plugin.whole_class import WholeClassPlugin

        config.pluginmanager.register(WholeClassPlugin(config))
    elif nbval:
        from lessons.grading.pytest_plugin.collecting import SingleNotebooksPlugin

        config.pluginmanager.register(SingleNotebooksPlugin(config))
