"""The rules of the virtual pet."""

Pet = dict[str, int]


def new_pet() -> Pet:
    """Return a new dictionary with the six starting stats."""
    return {"health": 100, "hunger": 0, "sleep": 0, "food": 10, "potions": 0, "money": 100}


def describe(pet: Pet) -> str:
    """Return all six stats in one string, each written like Health: 100."""
    body = f"Health: {pet['health']}, Hunger: {pet['hunger']}, Sleep: {pet['sleep']}"
    pockets = f"Food: {pet['food']}, Potions: {pet['potions']}, Money: {pet['money']}"
    return f"{body}, {pockets}"


def rest(pet: Pet) -> Pet:
    """Set sleep to 0. Return the pet."""
    pet["sleep"] = 0
    return pet


def feed(pet: Pet) -> Pet:
    """If hunger is over 8 and there is food: food -1, hunger -9. Return the pet."""
    if pet["hunger"] > 8 and pet["food"] > 0:
        pet["food"] -= 1
        pet["hunger"] -= 9
    return pet


def give_potion(pet: Pet) -> Pet:
    """If there is a potion: potions -1, health +9. Return the pet."""
    if pet["potions"] > 0:
        pet["potions"] -= 1
        pet["health"] += 9
    return pet


def buy_potion(pet: Pet) -> Pet:
    """If money is over 8: money -9, potions +1. Return the pet."""
    if pet["money"] > 8:
        pet["money"] -= 9
        pet["potions"] += 1
    return pet


def buy_food(pet: Pet) -> Pet:
    """If money is over 8: money -9, food +1. Return the pet."""
    if pet["money"] > 8:
        pet["money"] -= 9
        pet["food"] += 1
    return pet


def press(pet: Pet, key: str) -> Pet:
    """Do what the key f, s, p, b or t asks, and nothing for any other. Return the pet."""
    if key == "f":
        pet = feed(pet)
    elif key == "s":
        pet = rest(pet)
    elif key == "p":
        pet = give_potion(pet)
    elif key == "b":
        pet = buy_potion(pet)
    elif key == "t":
        pet = buy_food(pet)
    return pet


def tick(pet: Pet) -> Pet:
    """Take the four steps of one tick, in order. Return the pet."""
    pet["hunger"] += 1
    pet["sleep"] += 1
    if pet["hunger"] >= 80:
        pet["health"] -= 1
    if pet["sleep"] >= 80:
        pet["sleep"] = 0
        pet["hunger"] += 9
    if pet["health"] >= 80:
        pet["money"] += 1
    return pet


def is_alive(pet: Pet) -> bool:
    """Return True when the pet has some health left."""
    return pet["health"] > 0


def caretaker(pet: Pet) -> str | None:
    """Return the key to press before the next tick, or None to press nothing."""
    if pet["sleep"] >= 70:
        return "s"
    if pet["food"] == 0:
        return "t"
    if pet["hunger"] > 8:
        return "f"
    return None
