"""Importers that keep to the rules in Moodle's and Canvas's source, to try our uploads on."""

import csv
import io
import re
import zipfile

MOODLE = {  # The identifier's word, the decimal sign, and the headers that the import looks for.
    "en": (
        "Participant ",
        ".",
        "Identifier",
        "Grade",
        "Last modified (grade)",
        "Feedback comments",
    ),
    "it": (
        "Partecipante",
        ",",
        "Identificativo",
        "Valutazione",
        "Ultima modifica (valutazione)",
        "Commenti",
    ),
}


def rows_of(content):
    """Both read commas and UTF-8 unless they are told otherwise."""
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), ""), strict=True))


def moodle_grades(content, site, maximum):
    """mod/assign/feedback/offline: importgradeslib.php and locallib.php."""
    word, decimal_sign, *titles = MOODLE[site]
    header, *rows = rows_of(content)
    identifier, grade, _modified, comment = map(header.index, titles)
    taken = {}
    for row in rows:
        assert len(row) == len(header)
        number = re.match(r"[\d.]*", row[grade].replace(decimal_sign, "."))[0]  # As PHP casts.
        if number and float(number) <= maximum:
            taken[int(row[identifier][len(word) :])] = (float(number), row[comment])
    return taken


def moodle_feedback(path, participants):
    """mod/assign/feedback/file/importziplib.php."""
    taken = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _name, number, *plugin = folder.split("_", 4)
            if (
                number.isdigit()
                and int(number) in participants
                and plugin[:2] == ["assignsubmission", "file"]
            ):
                taken[int(number), file] = archive.read(name).decode()
    return taken


def canvas_grades(content):
    """lib/gradebook_importer.rb: each student's marks, by the ids of the assignments."""
    assert not content.startswith(b'\xef\xbb\xbf"')
    header, *rows = rows_of(content)
    assert "Student" in header[0]
    assert "ID" in header[1]
    assert "Section" in header
    columns = {
        n: int(found[1])
        for n, title in enumerate(header)
        if (found := re.search(r"\((\d+)\)$", title))
    }
    return {
        int(row[1]): {
            number: re.sub(r"^(\d+),(\d+)$", r"\1.\2", row[n]) for n, number in columns.items()
        }
        for row in rows
        if "Points Possible" not in row[0] and not re.fullmatch(r"(Manual Posting)*", "".join(row))
    }


def canvas_feedback(path):
    """infer_comment_context_from_filename: by the student's id or code, and the file's id."""
    taken = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            parts = [part for part in name.split("_") if part != "LATE"]
            ids = (
                parts[1:3] if parts[0] == "anon" else [part for part in parts if part.isdigit()][:2]
            )
            if len(ids) == 2 and not parts[-1].startswith("link"):
                taken[tuple(ids)] = archive.read(name)
    return taken
