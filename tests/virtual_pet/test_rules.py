import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.virtual_pet import rules
from lessons.virtual_pet.game import keys_chosen, life_of, mood, why_nothing_happens

stat = st.integers(0, 200)
pets = st.fixed_dictionaries(
    {"health": st.integers(1, 200), "sleep": st.integers(0, 79)}
    | {"hunger": stat, "food": st.integers(0, 3), "potions": st.integers(0, 3), "money": stat}
)


def life_with(caretaker, ticks=200_000):
    life = list(life_of(keys_chosen(caretaker, ticks)))
    return len(life) - 1, life[-1]


def feeder(pet):
    return "f" if pet["hunger"] > 8 else None


def shopper(pet):
    return "t" if pet["food"] == 0 else feeder(pet)


def potions_only(pet):
    return "p" if pet["potions"] else "b" if pet["money"] > 8 else None


def test_a_new_pet():
    expected = "Health: 100, Hunger: 0, Sleep: 0, Food: 10, Potions: 0, Money: 100"
    assert rules.describe(rules.new_pet()) == expected


def test_neglect():
    at_80 = {"health": 99, "hunger": 89, "sleep": 0, "food": 10, "potions": 0, "money": 180}
    at_death = {"health": 0, "hunger": 197, "sleep": 19, "food": 10, "potions": 0, "money": 199}
    assert life_with(lambda pet: None, 80) == (80, at_80)
    assert life_with(lambda pet: None) == (179, at_death)


@pytest.mark.parametrize(
    ("caretaker", "ticks", "alive"),
    [
        (feeder, 260, False),
        (shopper, 2_482, False),
        (rules.caretaker, 200_000, True),
        (potions_only, 200_000, True),
    ],
)
def test_known_lives(caretaker, ticks, alive):
    lived, pet = life_with(caretaker)
    assert (lived, rules.is_alive(pet)) == (ticks, alive)


@given(pets, st.sampled_from("fspbtx"))
def test_no_stat_leaves_its_range(pet, key):
    after = rules.tick(rules.press(pet, key))
    assert min(after.values()) >= 0
    assert after["sleep"] <= 79


@given(pets, st.sampled_from("fspbtx"))
def test_a_reason_is_given_exactly_when_a_key_does_nothing(pet, key):
    assert (why_nothing_happens(pet, key) is None) == (rules.press(dict(pet), key) != pet)


@pytest.mark.parametrize(
    ("stats", "look"),
    [
        ({}, "content"),
        ({"hunger": 60}, "hungry"),
        ({"sleep": 60}, "sleepy"),
        ({"health": 79}, "ill"),
    ],
)
def test_moods(stats, look):
    assert mood(rules.new_pet() | stats) == look
