"""Reading a download: every file is accounted for, under the right name."""

import json
import struct
import unicodedata
import zipfile
import zlib

import nbformat
import pytest

from lessons.grading.intake import downloads
from lessons.grading.intake.notebooks import Unreadable, read_notebook
from lessons.grading.intake.recognising import lessons_in
from tests.grading.downloads import RIGHT, SETUP, notebook, read_zip, solved, zipped
from tests.support import LESSONS, model

CONFLICT = b"<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n"


def test_clutter_is_ignored(read):
    clutter = [
        "__MACOSX/._a.ipynb",
        "._a.ipynb",
        ".ipynb_checkpoints/a-checkpoint.ipynb",
        ".DS_Store",
    ]
    assert [each.file for each in read(dict.fromkeys([*clutter, "a.ipynb"], solved()))] == [
        "a.ipynb"
    ]


def test_what_cannot_be_graded_has_a_cause(read):
    deep = solved()
    for _ in range(4):
        deep = zipped({"in.zip": deep})
    files = {
        "a.ipynb": (b"", "empty"),
        "b.ipynb": (solved()[:200], "truncated"),
        "c.ipynb": (notebook("def describe(table): return 1"), "unrelated"),
        "d.pdf": (b"%PDF-1.7 \xff\xfe", "PDF"),
        "e.ipynb": (b"<!DOCTYPE html><html>", "HTML"),
        "f.ipynb": (b'{"a": 1}', "not a notebook"),
        "g.ipynb": (b'{"a":' + b"[" * 100_000, "damaged"),
        "h.zip": (b"PK", "damaged"),
        "i.zip": (zipped({}), "empty"),
        "j.zip": (deep, "nested more than 3"),
        "k.py": (b"def test_it(): pass", "a Python script. Hand in the .ipynb notebook"),
        "l.7z": (b"7z\xbc\xaf\x27\x1c", "a 7z archive. Hand in the .ipynb notebook, or a .zip"),
        "m.ipynb": (b"Rar!\x1a\x07\x01\x00", "a RAR archive"),
        "n.tar": (b"a.ipynb".ljust(257, b"\0") + b"ustar", "a tar archive"),
        "o.tar.gz": (b"\x1f\x8b\x08", "a tar archive"),
        "p.ipynb": (solved().replace(b' "nb', CONFLICT + b' "nb', 1), "git's conflict markers"),
        "q.ipynb": (CONFLICT, "Finish the merge"),
        "r.txt": (b"Hello", "not a notebook"),
    }
    handins = read({name: content for name, (content, _cause) in files.items()})
    for handin, (_content, cause) in zip(handins, files.values(), strict=True):
        assert cause in str(handin.cause)


def test_nbformat_3(read):
    old = nbformat.convert(nbformat.reads(solved().decode(), 4), 3)
    [handin] = read({"a.ipynb": nbformat.writes(old, 3).encode()})
    assert [code for _number, code in handin.cells] == [SETUP, *RIGHT]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(encoding):
    bare = {
        "cells": [{"cell_type": "markdown"}, {"cell_type": "code", "source": ["é = 1\r\n", "2"]}]
    }
    text = json.dumps(bare, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert read_notebook(text.encode(encoding), "a").cells == [(2, "é = 1\n2")]


@pytest.mark.parametrize(
    ("name", "encoding", "option"),
    [
        ("Nicolò Müller", "cp850", None),
        ("Søren", "cp850", None),
        ("Иван Петров", "cp866", None),
        ("山田太郎", "cp932", None),
        ("王芳", "gbk", None),
        ("Łukasz", "cp852", "cp852"),
        (unicodedata.normalize("NFD", "José Иван"), "utf-8", None),
    ],
)
def test_names_in_zips_from_windows_and_macos(tmp_path, name, encoding, option):
    raw = name.encode(encoding)
    content = zipped({f"{'X' * len(raw)}\\01_annalyn.ipynb": solved()}).replace(
        b"X" * len(raw), raw
    )
    [handin] = read_zip(tmp_path, content, option)
    assert handin.student.name == unicodedata.normalize("NFC", name)
    assert bool(handin.notes) == (encoding != "utf-8" and not option)


@pytest.mark.parametrize(("stands_for", "name"), [(b"Zoe.ipynb", "Zoë"), (b"Bob.ipynb", "Zoe")])
def test_a_unicode_path_counts_only_for_its_own_name(tmp_path, stands_for, name):
    field = struct.pack("<BL", 1, zlib.crc32(stands_for)) + "Zoë.ipynb".encode()
    member = zipfile.ZipInfo("Zoe.ipynb")
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    [handin] = read_zip(tmp_path, zipped({member: solved()}))
    assert handin.student.name == name


def test_no_zip_member_touches_the_disk(tmp_path):
    with pytest.warns(UserWarning, match="Duplicate"):
        content = zipped({"../../a.ipynb": solved(), "/b.ipynb": solved(), "c": b"", "c\0": b""})
    files = [each.file for each in read_zip(tmp_path / "x" / "y", content)]
    assert files == ["../../a.ipynb", "/b.ipynb", "c", "c (copy 2)"]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["class.zip"]


def test_a_notebook_full_of_pictures_is_real(read):
    heavy = json.loads(solved())
    heavy["cells"][0]["outputs"] = [{"data": {"image/png": "A" * 50_000_000}}]
    assert read({"a.ipynb": json.dumps(heavy).encode()})[0].lessons == ["annalyn"]


def test_limits(read, monkeypatch):
    monkeypatch.setattr(downloads, "LARGEST_FILE", 1_000_000)
    many = zipped(dict.fromkeys(map(str, range(5_001)), b""))
    causes = [
        str(each.cause or "")
        for each in read({"a": b" " * 1_000_001, "b.zip": many, "c.ipynb": solved()})
    ]
    assert causes == [
        "The file is larger than 1 MB, the limit.",
        "It holds more than 5000 files, the limit.",
        "",
    ]
    monkeypatch.setattr(downloads, "for_a_class", lambda: downloads.Allowance(10, 1_000_000))
    with pytest.raises(Unreadable, match="unpacks to more than 1 MB"):
        read({"d": b" " * 600_000, "e": b" " * 600_000})


@pytest.mark.parametrize(
    ("cells", "lessons", "lessons_without_import"),
    [
        ([SETUP], ["annalyn"], None),
        (["import lessons", "lessons.sorry.explore()"], ["sorry"], None),
        (["from lessons import annalyn, sorry, virtual_pet", RIGHT[0]], ["annalyn"], None),
        (["from lessons import (\n annalyn,\n sorry as s,\n)", "s.explore()"], ["sorry"], None),
        ([SETUP, RIGHT[0], model("locate")], ["annalyn", "sorry"], None),
        ([SETUP, RIGHT[0], "rest = [1]\ndef describe(row): ..."], ["annalyn"], None),
        (["from lessons import check", "def feed(p): ..."], ["virtual_pet"], None),
        (["from lessons.sorry.rules import locate"], ["sorry"], None),
        (["from lessons import check", "# annalyn.explore()\n'sorry.x'"], [], None),
        (["from lessons import check", "%%golf\ndef tick(pet): 1"], [], None),
        (["def can_spy(k, a, p:"], [], ["annalyn"]),
        (["class A:\n def tick(self): 1\n def press(self): 2"], [], None),
    ],
)
def test_recognising_lessons(cells, lessons, lessons_without_import):
    cells = list(enumerate(cells))
    assert lessons_in(cells, LESSONS, needs_import=True) == lessons
    assert lessons_in(cells, LESSONS, needs_import=False) == (lessons_without_import or lessons)
