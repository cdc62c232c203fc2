"""Ungraded practice: the drills on dictionaries and `while`, and the bug hunt's wrong function."""

from lessons.checking.drills import gap, mend, shuffle
from lessons.virtual_pet.rules import Pet

Bag = dict[str, int]


def new_bag() -> Bag:
    """Return a dictionary with 2 apples and 5 coins."""
    return {"apples": 2, "coins": 5}


def coins_in(bag: Bag) -> int:
    """Return the number of coins in the bag."""
    return bag["coins"]


def price_tag(coins: int) -> str:
    """Return the number with a dollar sign after it, like 5 $."""
    return f"{coins} $"


def eat_apple(bag: Bag) -> Bag:
    """Take 1 apple out of the bag. Return the bag."""
    bag["apples"] -= 1
    return bag


def sell_apples(bag: Bag) -> Bag:
    """Sell all the apples, for 1 coin each. Return the bag."""
    bag["coins"] += bag["apples"]
    bag["apples"] = 0
    return bag


def is_rich(bag: Bag) -> bool:
    """Return True when the bag has 10 coins or more."""
    return bag["coins"] >= 10


def pay_toll(bag: Bag) -> Bag:
    """If there are over 4 coins, take 5 away. Return the bag."""
    if bag["coins"] > 4:
        bag["coins"] -= 5
    return bag


def stars_for(points: int) -> int:
    """Return 3 for 10 points or more, 2 for 5 or more, and otherwise 1."""
    stars = 1
    if points >= 10:
        stars = 3
    elif points >= 5:
        stars = 2
    return stars


def magic_purse(coins: int) -> int:
    """First add 1 coin, then double them, and last take 3 away."""
    coins += 1
    coins = coins * 2
    coins -= 3
    return coins


def meals_for(hunger: int) -> int:
    """Each meal takes away 9 hunger. Return how many it takes to reach 8 or less."""
    meals = 0
    while hunger > 8:
        hunger -= 9
        meals += 1
    return meals


def days_to_save(price: int) -> int:
    """You save 3 coins a day. Return the days until you have the price or more."""
    coins = 0
    days = 0
    while coins < price:
        coins += 3
        days += 1
    return days


def grown_up(size: int) -> int:
    """Double the size again and again, while it is under 100. Return it."""
    while size < 100:
        size = size * 2
    return size


BAGS = [({"apples": 1 + coins % 5, "coins": coins},) for coins in (7, 0, 4, 5, 9, 10, 11)]
NUMBERS = [(number,) for number in (1, 4, 5, 8, 9, 10, 18, 25, 99, 100)]
DRILLS = [
    gap(new_bag, [()], "5"),
    mend(coins_in, BAGS, '"coins"', '"coin"'),
    mend(price_tag, NUMBERS, 'f"', '"'),
    mend(eat_apple, BAGS, "-=", "-"),
    shuffle(sell_apples, BAGS, 2, 3, 1),
    mend(is_rich, BAGS, ">=", ">"),
    gap(pay_toll, BAGS, 'bag["coins"] > 4'),
    mend(stars_for, NUMBERS, "elif", "if"),
    shuffle(magic_purse, NUMBERS, 3, 2, 4, 1),
    gap(meals_for, NUMBERS, "hunger > 8"),
    mend(days_to_save, NUMBERS, "    days += 1", "days += 1"),
    gap(grown_up, NUMBERS, "while size < 100:\n        size = size * 2"),
]


# The bug hunt's function. It claims to do an exercise's job, and is wrong on a few inputs.
def suspect(pet: Pet) -> Pet:
    """Take the four steps of one tick, in order. Return the pet."""
    pet["sleep"] += 1
    if pet["sleep"] >= 80:
        pet["sleep"] = 0
        pet["hunger"] += 9
    pet["hunger"] += 1
    if pet["hunger"] >= 80:
        pet["health"] -= 1
    if pet["health"] >= 80:
        pet["money"] += 1
    return pet
