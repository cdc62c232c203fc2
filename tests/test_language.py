import ast
import re
from string import Formatter

import pytest

from lessons import language
from lessons.checking.running.source import model_code
from tests.support import EXERCISES, NOTEBOOKS, as_python, code_of, result_of
from tools import catalogues

pytestmark = pytest.mark.parametrize("code", language.available()[1:])


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_nothing_is_untranslated_or_stale(code):
    for path, wanted in catalogues.catalogues(code).items():
        catalogue = [message for message in catalogues.read(path) if message.id]
        assert {m.id for m in catalogue} == {m.id for m in wanted if m.id}, (
            "Run: python -m tools.build"
        )
        assert [m.id for m in catalogue if m.fuzzy or not all(forms(m.string))] == []


def test_placeholders_agree(code):
    def placeholders(text):
        return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name}

    for message in catalogues.read(language.CATALOGUES / f"{code}.po"):
        english = forms(message.id)
        for form, translated in enumerate(forms(message.string) if message.id else ()):
            assert placeholders(translated) == placeholders(english[min(form, len(english) - 1)]), (
                translated
            )
            assert translated.count("`") == english[-1].count("`"), translated


def test_the_prose_names_the_same_exercises_and_links(code):
    names = re.compile(rf"`(?:{'|'.join(EXERCISES)})`|\]\(.*?\)|^#+ |^@", re.MULTILINE)
    for message in catalogues.read(catalogues.notebooks.CATALOGUES / f"{code}.po"):
        if message.id:
            assert sorted(names.findall(message.string)) == sorted(names.findall(message.id))


def test_the_editions_share_their_code(code):
    def shape(cell):
        tree = ast.parse(as_python(cell))
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = ""
        return ast.dump(tree)

    for english in [*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("solutions/*.ipynb")]:
        translated = code_of(NOTEBOOKS / code / english.relative_to(NOTEBOOKS))
        assert list(map(shape, translated)) == list(map(shape, code_of(english)))
        assert f'set_language("{code}")' in "".join(translated)


def test_a_verdict_takes_its_language_when_it_is_shown(code):
    answer_line = "def can_spy(k, a, p): return k and a and p"
    result = result_of("can_spy", answer_line)
    with language.speaking(code):
        translated, answer = str(result), model_code(EXERCISES["can_spy"].model)
    assert set(translated.splitlines()) & set(str(result).splitlines()) == {f"   1  {answer_line}"}
    assert result_of("can_spy", answer).status == "pass"
