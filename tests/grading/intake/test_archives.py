"""Reading the files of a folder or a zip, under their right names and within the limits."""

import struct
import unicodedata
import zipfile
import zlib

import pytest

from lessons.language import UserError
from lessons_teacher.grading.intake import archives
from tests.grading.downloads import read_zip, solved, zipped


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


@pytest.mark.parametrize(
    ("name", "encoding", "option"),
    [
        ("Nicolò Müller", "cp850", None),
        ("Søren", "cp850", None),
        ("Иван Петров", "cp866", "cp866"),
        ("山田太郎", "cp932", "cp932"),
        ("王芳", "gbk", "gbk"),
        ("Łukasz", "cp852", "cp852"),
        (unicodedata.normalize("NFD", "José Иван"), "utf-8", None),
    ],
)
def test_names_in_zips_from_windows_and_macos_are_decoded(tmp_path, name, encoding, option):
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


def test_a_file_over_a_limit_is_refused_alone_and_a_download_over_one_is_refused_whole(
    read, monkeypatch
):
    monkeypatch.setattr(archives, "MAX_FILE_SIZE", 1_000_000)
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
    monkeypatch.setattr(archives, "class_quota", lambda: archives.Quota(10, 1_000_000))
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read({"d": b" " * 600_000, "e": b" " * 600_000})


@pytest.mark.parametrize(
    ("offset", "words"), [(8, "needs a password"), (16, "could not be read")], ids=["flag", "crc"]
)
def test_only_an_encrypted_file_is_said_to_need_a_password(tmp_path, offset, words):
    content = bytearray(zipped({"password.ipynb": solved()}))
    content[content.rindex(b"PK\1\2") + offset] ^= 1  # In the zip's directory entry.
    (tmp_path / "in.zip").write_bytes(content)
    [file] = archives.read_download(tmp_path / "in.zip", None, [])
    assert words in str(file.cause)
