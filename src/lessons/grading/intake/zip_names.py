"""The names in a zip, as their owners wrote them."""

import re
import struct
import unicodedata
import zipfile
import zlib

MARKED_AS_UTF8 = 0x800
UNICODE_PATH_FIELD = 0x7075
# Windows writes names in the machine's code page, and does not say which. These are tried in
# turn, each with what a run of letters in its languages looks like.
LATIN = r"(?=.*[A-Za-z]|.$)(?!.*[^A-Za-z]{4})[A-Za-zÀ-ž]+"
CODE_PAGES = {
    "cp850": LATIN,
    "cp866": r"[А-яЁё]+",  # noqa: RUF001
    "cp932": r"[A-Za-z0-9]*[\u3040-\u30ff\u4e00-\u9fff]+[A-Za-z0-9]*",
    "gb2312": r"[A-Za-z0-9]*[\u4e00-\u9fff]+[A-Za-z0-9]*",
}


def member_name(member: zipfile.ZipInfo, encoding: str | None) -> tuple[str, str]:
    """The name, and the code page if we had to guess one."""
    is_marked = member.flag_bits & MARKED_AS_UTF8
    raw = member.orig_filename.encode("utf-8" if is_marked else "cp437")
    name, guess = _decode(_unicode_path(member.extra, raw) or raw, encoding)
    return name.replace("\\", "/"), guess


def _decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    try:
        return raw.decode("utf-8"), ""  # macOS writes UTF-8 and does not mark it.
    except UnicodeDecodeError:
        if encoding:
            return raw.decode(encoding, errors="replace"), ""
    for code_page, letters in CODE_PAGES.items():
        name = raw.decode(code_page, errors="replace")
        words = [word for word in re.split(r"[ -@\[-`{-~]+", name) if not word.isascii()]
        if all(re.fullmatch(letters, unicodedata.normalize("NFC", word)) for word in words):
            return name, code_page
    return raw.decode("cp850"), "cp850"


def _unicode_path(extra: bytes, raw: bytes) -> bytes:
    """Its checksum is of the name that it stands for. A tool that renames may leave it behind."""
    while len(extra) >= 4:
        field, size = struct.unpack("<HH", extra[:4])
        if field == UNICODE_PATH_FIELD and extra[5:9] == struct.pack("<L", zlib.crc32(raw)):
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return b""
