"""The entry point of the pytest plugin. Without --nbval it does nothing.

Every run of pytest loads this module, so the grader is imported only once it is needed.
"""

import pytest

from lessons_teacher.grading.cli_options import add_options


def _grades_a_class(options: object) -> bool:
    """Whether an option asks for a whole class's results, such as a gradebook."""
    names = ("gradebook", "reports", "json", "roster", "upload", "marks")
    return any(getattr(options, name, None) for name in names)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """Add our options, but only under --nbval: another project may have a --json of its own.

    When a class is graded, no conftest.py is loaded. A student's would run in this process.
    """
    if {"--nbval", "--nbval-lax"} & {*args}:
        add_options(parser.getgroup("lessons", "grading lesson notebooks").addoption)
        if _grades_a_class(parser.parse_known_args(args)):
            early_config.known_args_namespace.noconftest = True


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Under --nbval, register the plugin for a whole class, or the one for single notebooks."""
    if not config.getoption("nbval", False) and not config.getoption("nbval_lax", False):
        return
    if _grades_a_class(config.option):
        from lessons_teacher.grading.pytest_plugin.whole_class import WholeClassPlugin

        config.pluginmanager.register(WholeClassPlugin(config))
    else:
        from lessons_teacher.grading.pytest_plugin.collecting import SingleNotebooksPlugin

        config.pluginmanager.register(SingleNotebooksPlugin(config))
