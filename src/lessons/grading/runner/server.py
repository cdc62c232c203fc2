"""The warm process from which each notebook's is forked. It never reads a hand-in itself.

Where forking is missing or unsafe, it runs one notebook itself, and a new one is spawned.
"""

import gc
import os
import threading
from importlib import import_module
from typing import BinaryIO

from lessons import catalogue
from lessons.checking.compare import answer_key
from lessons.grading.runner.inside import Run
from lessons.grading.runner.records import Gone, Job, Record, Started, decode
from lessons.grading.runner.shell import Shell


def serve(forks: bool) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # Nothing that a notebook reads or prints touches the pipes.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def tell(record: Record) -> None:
        replies.write(record.encode())
        replies.flush()

    shell = Shell.instance()
    while line := requests.readline():
        if forks:
            _warm_up(line.decode().strip())
        if forks and (child := os.fork()):
            os.waitpid(child, 0)
            tell(Gone(with_the_server=False))
            continue
        try:
            if forks:
                os.setsid()
            tell(Started(os.getpid()))
            job = next(job for job in map(decode, requests) if isinstance(job, Job))
            threading.Thread(target=_follow_supervisor, args=[requests], daemon=True).start()
            Run(job, shell, tell).run()
        finally:
            os._exit(0)


def _warm_up(lesson: str) -> None:
    for exercise in catalogue.load(lesson).exercises if lesson in catalogue.NAMES else ():
        answer_key(exercise)
    import_module("ipywidgets")
    gc.freeze()  # Or each child's first collection would copy all of this memory.


def _follow_supervisor(requests: BinaryIO) -> None:
    """Even if that is killed outright, no endless loop is left behind."""
    os.read(requests.fileno(), 1)
    os._exit(1)
