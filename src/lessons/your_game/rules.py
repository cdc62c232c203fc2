"""The rules of the jam stall."""

Stall = dict[str, int]


def jam_price() -> None:
    """Ask how many jars, and print how many coins they bring."""
    jars = int(input("> "))
    print(jars * 5)


def read_number(text: str) -> int:
    """Return the whole number in the text. Return 0 if there is none, or if it is below 0."""
    try:
        number = int(text)
    except ValueError:
        return 0
    if number < 0:
        return 0
    return number


def read_command(line: str) -> tuple[str, int]:
    """Return the first word in small letters, and the amount."""
    words = line.lower().split()
    if len(words) == 0:
        return ("", 0)
    if len(words) == 1:
        return (words[0], 1)
    return (words[0], read_number(words[1]))


def show_stall(stall: Stall) -> str:
    """Return each key with its value, in one string."""
    parts = []
    for name, count in stall.items():
        parts.append(f"{name}: {count}")
    return ", ".join(parts)


def obey(stall: Stall, word: str, amount: int) -> Stall:
    """Pick, cook or sell this amount, if the rules allow it. Return the stall."""
    if word == "pick" and amount <= 5:
        stall["berries"] += amount
    elif word == "cook" and stall["berries"] >= 2 * amount:
        stall["berries"] -= 2 * amount
        stall["jam"] += amount
    elif word == "sell" and stall["jam"] >= amount:
        stall["jam"] -= amount
        stall["coins"] += 5 * amount
    return stall


def jam_stall() -> None:
    """Play until the stall has 20 coins, or the player types quit."""
    stall = {"berries": 0, "jam": 0, "coins": 0}
    while True:
        print(show_stall(stall))
        if stall["coins"] >= 20:
            print("🏆")
            break
        word, amount = read_command(input("> "))
        if word == "quit":
            break
        stall = obey(stall, word, amount)
