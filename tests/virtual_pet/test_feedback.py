import pytest

from lessons.virtual_pet.game import LABELS
from tests.support import Said, diagnosis_of, edited, facts_of, model, result_of


@pytest.mark.parametrize(
    ("name", "code", "diagnosis", "fact"),
    [
        ("tick", edited("tick", ">= 80", "> 80"), Said("boundary"), None),
        ("tick", edited("tick", '    if pet["sleep"]', '    elif pet["sleep"]'), Said("elif-for-if"), None),
        ("tick", "def tick(p): return p", None, Said(stat=LABELS["hunger"], expected=1, got=0)),
        ("feed", edited("feed", "> 8", ">= 8"), Said("boundary", part='pet["hunger"] >= 8'), None),
        ("feed", edited("feed", "    return pet", "        return pet"), Said("return-inside-a-block"), None),
        ("buy_food", edited("buy_food", "> 8", "> -1"), Said("below-zero"), None),
        ("buy_food", edited("buy_food", 'pet["money"] > 8', "True"), Said("always-true", part="True"), None),
        ("new_pet", f"{model('new_pet')}\nP = new_pet()\ndef new_pet(): return P", None, Said("same-pet-twice")),
        ("new_pet", edited("new_pet", '"health"', '"Health"'), Said("key", part='"Health"'), Said("stat-missing", key="health")),
        ("new_pet", edited("new_pet", '"hunger": 0', '"hunger": False'), None, Said("stat-not-whole", key="hunger")),
        ("rest", f"{model('new_pet')}\npet = new_pet()\ndef rest(p):\n pet['sleep'] = 0\n return pet", Said("shared-variable", name="pet"), None),
        ("describe", edited("describe", "Food: {pet['food']}", "Food: 10"), None, Said(part=Said(stat=LABELS["food"], number=7))),
        ("describe", edited("describe", "{body}, ", "{body} "), None, Said(part=Said(stat=LABELS["sleep"], number=34))),
        ("describe", edited("describe", 'body = f"', 'body = "'), Said("missing-f"), None),
        ("describe", "def describe(pet): return 'Health: 100'", Said("parameter-unused"), Said("constant-answer")),
        ("describe", "def describe(pet): return 'Health: 100', 'Food: 1'", Said("parameter-unused"), Said("description-not-text")),
        ("rest", edited("rest", "= 0", "== 0"), Said("value-thrown-away"), None),
        ("rest", edited("rest", 'pet["sleep"]', "sleep"), Said("key-as-variable", part="sleep"), None),
        ("rest", edited("rest", "return pet", "return pet['sleep']"), None, Said("not-a-pet")),
        ("feed", edited("feed", "-= 1", "=- 1"), Said("assignment"), None),
        ("press", edited("press", "feed(pet)", "feed"), Said("function-not-called", name="feed"), None),
        ("press", edited("press", '== "t"', '== "t" or "T"'), Said("always-true", part='"T"'), None),
        ("is_alive", "def is_alive(pet): return pet['health']", Said("number-for-boolean"), None),
        ("caretaker", "def caretaker(pet): return None", Said("no-key"), Said(ticks=179)),
        ("caretaker", "def caretaker(pet): pet['health'] = 100", Said("no-key"), Said(ticks=179)),
        ("caretaker", "def caretaker(pet): return 'feed'", Said("unknown-key", key="feed"), None),
        ("caretaker", "def caretaker(pet): return pet", Said("not-a-key"), None),
        ("caretaker", edited("caretaker", ">= 70", ">= 700"), Said("money-on-collapses"), None),
    ],
)  # fmt: skip
def test_wrong_answers(name, code, diagnosis, fact):
    result = result_of(name, code)
    assert (result.status, diagnosis_of(result)) == ("wrong", diagnosis)
    assert fact is None or fact in facts_of(result)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("rest", "def rest(pet): return {**pet, 'sleep': 0}"),
        ("rest", "import collections\ndef rest(p): return collections.OrderedDict(p, sleep=0)"),
        ("is_alive", "def is_alive(pet): return pet['health'] != 0"),
        ("tick", edited("tick", 'pet["sleep"] >= 80', 'pet["sleep"] == 80')),
        (
            "describe",
            "def describe(p): return '\\n'.join(f'{s.upper()}: {p[s]}' for s in sorted(p))",
        ),
        (
            "describe",
            edited("describe", "Health:", "Salute:")
            .replace("Hunger:", "Fame:")
            .replace("Sleep:", "Sonno:")
            .replace("Food:", "Cibo:")
            .replace("Potions:", "Pozioni:")
            .replace("Money:", "Denaro:"),
        ),
        ("caretaker", "def caretaker(pet): return 'p' if pet['potions'] else 'b'"),
    ],
)
def test_right_however_odd(name, code):
    assert result_of(name, code).status == "pass"


def test_the_figure_marks_the_differing_stat():
    figure = result_of("give_potion", edited("give_potion", "+= 9", "+= 8")).figure.data
    assert [figure[pet]["health"] for pet in ("before", "expected", "got")] == [100, 109, 108]
