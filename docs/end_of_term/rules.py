import random


def level(mark):
    """Return "pass" for a mark of 60 or more, and otherwise "fail".

    Raise a ValueError if the mark is not from 0 to 100.
    """
    if mark < 0 or mark > 100:
        raise ValueError("a mark is from 0 to 100")
    return "pass" if mark >= 60 else "fail"


class Jar:
    """A jar of sweets. Its attribute `sweets` says how many it holds."""

    def __init__(self, sweets):
        """Fill the jar with this many sweets."""
        self.sweets = sweets

    def take(self, count):
        """Take some sweets out. Raise a ValueError if there are not enough."""
        if count > self.sweets:
            raise ValueError("not enough sweets")
        self.sweets -= count


def welcome():
    """Ask for a name with input(), and print "Welcome, NAME!"."""
    name = input("Your name? ")
    print(f"Welcome, {name}!")


def label(**prices):
    """Return a dictionary of these prices, with its keys in alphabetical order."""
    return dict(sorted(prices.items()))


def total(numbers):
    """Return the sum of the numbers. Do not use sum()."""
    result = 0
    for number in numbers:
        result += number
    return result


def lines_in(name):
    """Return how many lines the file with this name has."""
    with open(name, encoding="utf-8") as file:
        return len(file.readlines())


def celsius():
    """Ask for a temperature in degrees Fahrenheit, and print it in degrees Celsius."""
    degrees = float(input("Degrees Fahrenheit? "))
    print((degrees - 32) * 5 / 9)


def digits(number):
    """Return how many digits a whole number has. Use recursion, with no loop and no str()."""
    if number < 10:
        return 1
    return 1 + digits(number // 10)


def roll():
    """Return the roll of a die: a random whole number from 1 to 6."""
    return random.randint(1, 6)
