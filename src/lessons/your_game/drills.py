"""Practice with typed lines, `try`, `.items` and `break`."""

from lessons.checking.drills import gap, mend
from lessons.checking.exercise import Exercise, Program
from lessons.checking.running.limits import Function


def double_it() -> None:
    """Ask for a number, and print twice that number."""
    number = int(input("> "))
    print(number * 2)


def is_number(text: str) -> bool:
    """Return True if the text is a whole number."""
    try:
        int(text)
    except ValueError:
        return False
    return True


def last_word(line: str) -> str:
    """Return the last word of the line, in small letters."""
    words = line.lower().split()
    return words[len(words) - 1]


def things_in(basket: dict[str, int]) -> list[str]:
    """Return a list of the keys whose value is over 0."""
    names = []
    for name, count in basket.items():
        if count > 0:
            names.append(name)
    return names


def add_up() -> None:
    """Ask for numbers until the player types stop. Then print their total."""
    total = 0
    while True:
        line = input("> ")
        if line == "stop":
            break
        total += int(line)
    print(total)


def _program(model: Function, typed: list[list[str]], right: str, wrong: str) -> Exercise:
    return Program(model, typed, printing="numbers", start=mend(model, [], right, wrong).start)


DRILLS = [
    _program(double_it, [["3"], ["10"]], 'int(input("> "))', 'input("> ")'),
    gap(is_number, [("3",), ("three",), ("",), ("40",)], "ValueError"),
    gap(last_word, [("Red JAM",), (" one  two Three ",)], "line.lower().split()"),
    gap(things_in, [({"plums": 4, "pears": 0},), ({"figs": 0, "nuts": 1},)], "basket.items()"),
    _program(add_up, [["stop"], ["2", "5", "stop"]], "break", "____"),
]
