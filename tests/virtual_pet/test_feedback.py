import pytest

from tests.support import edited, model, result_of


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("tick", edited("tick", ">= 80", "> 80"), "exactly at its threshold"),
        (
            "tick",
            edited("tick", '    if pet["sleep"]', '    elif pet["sleep"]'),
            "But both can happen",
        ),
        ("tick", "def tick(p): return p", "Hunger should be 1, and your function gave 0."),
        ("feed", edited("feed", "> 8", ">= 8"), "exactly at its threshold"),
        ("feed", edited("feed", "    return pet", "        return pet"), "inside an `if`"),
        ("buy_food", edited("buy_food", "> 8", "> -1"), "below 0"),
        ("buy_food", edited("buy_food", 'pet["money"] > 8', "True"), "always counts as true"),
        ("new_pet", f"{model('new_pet')}\nP = new_pet()\ndef new_pet(): return P", "very same"),
        ("new_pet", edited("new_pet", '"health"', '"Health"'), "`health` is missing"),
        (
            "new_pet",
            edited("new_pet", '"hunger": 0', '"hunger": False'),
            "`hunger` must be a whole number",
        ),
        (
            "rest",
            f"{model('new_pet')}\npet = new_pet()\ndef rest(p):\n pet['sleep'] = 0\n return pet",
            "`pet`, which lives outside it",
        ),
        ("describe", edited("describe", "Food: {pet['food']}", "Food: 10"), "`Food: 7`"),
        ("describe", edited("describe", "{body}, ", "{body} "), "`Sleep: 34`"),
        ("describe", edited("describe", 'body = f"', 'body = "'), "its own `f`"),
        ("describe", "def describe(pet): return 'Health: 100'", "same for every pet"),
        ("describe", "def describe(pet): return 'Health: 100', 'Food: 1'", "must be one string"),
        ("rest", edited("rest", "= 0", "== 0"), "throws it away"),
        ("rest", edited("rest", 'pet["sleep"]', "sleep"), "just a variable"),
        ("rest", edited("rest", "return pet", "return pet['sleep']"), "the whole pet"),
        ("feed", edited("feed", "-= 1", "=- 1"), "`-=` takes from it"),
        ("press", edited("press", "feed(pet)", "feed"), "not called"),
        ("press", edited("press", '== "t"', '== "t" or "T"'), "always counts as true"),
        ("is_alive", "def is_alive(pet): return pet['health']", "That is a number"),
        ("caretaker", "def caretaker(pet): return None", "died on tick 179"),
        ("caretaker", "def caretaker(pet): pet['health'] = 100", "died on tick 179"),
        ("caretaker", "def caretaker(pet): return 'feed'", "`feed` does nothing"),
        ("caretaker", "def caretaker(pet): return pet", "returns one key"),
        ("caretaker", edited("caretaker", ">= 70", ">= 700"), "collapsed from lack of sleep"),
    ],
)
def test_wrong_answers(name, code, words):
    result = result_of(name, code)
    assert result.status == "wrong"
    assert words in str(result)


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
