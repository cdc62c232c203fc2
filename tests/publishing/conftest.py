import pytest

from lessons import cli
from lessons.publishing import site


@pytest.fixture
def lessons(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its exit code and all that it said."""
    monkeypatch.chdir(tmp_path)

    def lessons(line):
        code = cli.main(line.split())
        return code, "".join(capsys.readouterr())

    return lessons


@pytest.fixture
def without_jupyterlite(monkeypatch):
    """A site then has its notebooks and our Python, and nothing round them."""

    def lay_out(scratch, notebooks, python):
        for name, content in (notebooks | python["lessons"]).items():
            (path := scratch / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return scratch

    monkeypatch.setattr(site, "assemble", lay_out)
