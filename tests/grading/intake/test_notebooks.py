"""Reading one notebook file: its cells, its lessons, or why it cannot be graded."""

import json

import nbformat
import pytest

from lessons.language import UserError
from lessons_teacher.grading.intake.notebooks import is_untouched, lessons_in, read_notebook
from tests.grading.downloads import RIGHT, SETUP, notebook, solved, zipped
from tests.support import LESSONS, model

CONFLICT = b"<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n"


def test_each_file_that_cannot_be_graded_says_why(read):
    deep = solved()
    for _ in range(4):
        deep = zipped({"in.zip": deep})
    files = {
        "a.ipynb": (b"", "empty"),
        "b.ipynb": (solved()[:200], "truncated"),
        "c.ipynb": (notebook("def describe(table): return 1"), "unrelated"),
        "d.pdf": (b"%PDF-1.7 \xff\xfe", "PDF"),
        "e.html": (b"<!DOCTYPE html><html>", "HTML"),
        "f.ipynb": (b'{"a": 1}', "not a notebook"),
        "g.ipynb": (b'{"a":' + b"[" * 100_000, "damaged"),
        "h.zip": (b"PK", "damaged"),
        "i.zip": (zipped({}), "empty"),
        "j.zip": (deep, "nested more than 3"),
        "k.py": (b"def test_it(): pass", "a Python script. Hand in the .ipynb notebook"),
        "l.7z": (b"7z\xbc\xaf\x27\x1c", "a 7z archive. Hand in the .ipynb notebook, or a .zip"),
        "m.rar": (b"Rar!\x1a\x07\x01\x00", "a RAR archive"),
        "n.tar": (b"a.ipynb".ljust(257, b"\0") + b"ustar", "a tar archive"),
        "o.tar.gz": (b"\x1f\x8b\x08", "a tar archive"),
        "p.ipynb": (solved().replace(b' "nb', CONFLICT + b' "nb', 1), "git's conflict markers"),
        "q.ipynb": (CONFLICT, "Finish the merge"),
        "r.txt": (b"Hello", "not a notebook"),
        "s.ipynb": ('{"cells": ["é"]}'.encode("cp1252"), "damaged"),
    }
    handins = read({name: content for name, (content, _cause) in files.items()})
    for handin, (_content, cause) in zip(handins, files.values(), strict=True):
        assert cause in str(handin.cause)


def test_nbformat_3_is_read(read):
    old = nbformat.convert(nbformat.reads(solved().decode(), 4), 3)
    [handin] = read({"a.ipynb": nbformat.writes(old, 3).encode()})
    assert [code for _number, code in handin.cells] == [SETUP, *RIGHT]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_any_usual_encoding_and_line_end_is_read(encoding):
    bare = {
        "cells": [{"cell_type": "markdown"}, {"cell_type": "code", "source": ["é = 1\r\n", "2"]}]
    }
    text = json.dumps(bare, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert read_notebook(text.encode(encoding), "a")[1] == (2, True, "é = 1\n2")


def test_a_notebook_with_50_mb_of_pictures_is_read(read):
    heavy = json.loads(solved())
    heavy["cells"][0]["outputs"] = [{"data": {"image/png": "A" * 50_000_000}}]
    assert read({"a.ipynb": json.dumps(heavy).encode()})[0].lessons == ["annalyn"]


def with_outputs(outputs, source="print('🐍')"):
    """A solved notebook whose second cell has these stored outputs."""
    content = json.loads(solved(source))
    content["cells"][1]["outputs"] = outputs
    return json.dumps(content, ensure_ascii=False, indent=1, sort_keys=True).encode()


def printed(lines):
    return {"output_type": "stream", "name": "stdout", "text": lines}


def test_conflict_markers_among_the_outputs_are_reported():
    content = with_outputs([printed(["HERE"])]).replace(b'"HERE"', b"\n" + CONFLICT)
    with pytest.raises(UserError, match="conflict markers"):
        read_notebook(content, "a.ipynb")


@pytest.mark.parametrize(
    ("cells", "lessons", "lessons_without_import"),
    [
        ([SETUP], ["annalyn"], None),
        (["import lessons", "lessons.sorry.explore()"], ["sorry"], None),
        (["from lessons import annalyn, sorry, virtual_pet", RIGHT[0]], ["annalyn"], None),
        (["from lessons import (\n annalyn,\n sorry as s,\n)", "s.explore()"], ["sorry"], None),
        ([SETUP, RIGHT[0], model("slide_end")], ["annalyn", "sorry"], None),
        ([SETUP, RIGHT[0], "rest = [1]\ndef describe(row): ..."], ["annalyn"], None),
        (["from lessons import check", "def feed(p): ..."], ["virtual_pet"], None),
        (["from lessons.sorry.rules import locate"], ["sorry"], None),
        (["from lessons import check", "# annalyn.explore()\n'sorry.x'"], [], None),
        (["from lessons import check", "%%golf\ndef tick(pet): 1"], [], None),
        (["def can_spy(k, a, p:"], [], ["annalyn"]),
        (["class A:\n def tick(self): 1\n def press(self): 2"], [], None),
    ],
)
def test_a_notebooks_lessons_are_recognised_from_its_code(cells, lessons, lessons_without_import):
    cells = list(enumerate(cells))
    assert lessons_in(cells, LESSONS, needs_import=True) == lessons
    assert lessons_in(cells, LESSONS, needs_import=False) == (lessons_without_import or lessons)


@pytest.mark.parametrize(
    ("answer", "untouched"),
    [
        ("def can_spy(k, a, p):\n    '''It's a # and a (.'''\n    ____", True),
        ("def can_spy(k, a, p):\n    ...  # return k", True),
        ("def can_spy(k, a, p):\n    return k", False),
        ("can_spy = any", False),
        ("def can_spy(k, a, p) return", False),
    ],
)
def test_a_handout_is_untouched_while_every_answer_is_a_blank(answer, untouched):
    cells = [(1, SETUP), (2, answer)]
    assert lessons_in(cells[1:], LESSONS, needs_import=False) == ["annalyn"]
    assert is_untouched(cells, [LESSONS["annalyn"]]) is untouched
