"""The one file that touches nbval's internals. tests/grading/test_plugin.py holds the contract."""

from typing import Any

import pytest
from jupyter_client.manager import KernelManager
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, NbvalKernelspecManager
from nbval.plugin import IPyNbFile


def is_nbval_collector(collector: pytest.Collector) -> bool:
    return isinstance(collector, IPyNbFile)


def run_without_comparing(collector: Any) -> None:
    collector.compare_outputs = False


def kernel_of_this_environment(**settings: Any) -> KernelManager:
    """What --nbval-current-env starts, whichever kernel the notebook names.

    Not nbval's RunningKernel: that takes no environment, and spends 0.3 s in fixed waits.
    """
    specs = NbvalKernelspecManager()
    return KernelManager(kernel_name=CURRENT_ENV_KERNEL_NAME, kernel_spec_manager=specs, **settings)
