"""The jam stall's exercises: two whole programs, and four functions that start from nothing."""

from itertools import product

from lessons.checking.exercise import Exercise, Mistake, Program
from lessons.language import _, diagnosis
from lessons.your_game import rules

WORDS = ("pick", "cook", "sell", "eat", "wait")
STALLS = [{"berries": b, "jam": j, "coins": 3} for b, j in product((6, 5, 0, 14), (3, 2, 0, 7))]
BEGIN = _("Begin with `{line}`, and indent the lines under it.")
STILL_TEXT = diagnosis(
    "still-text", "`input` gives a string, and `*` repeats a string. Make it a number with `int`."
)
NO_BREAK = diagnosis(
    "no-break", "The game is won, but your loop goes on. After the cheer, leave it with `break`."
)
NOT_OBEYED = diagnosis(
    "not-obeyed", "Your stall never changes. Step 5 calls `obey`, inside the loop."
)

JAM_PRICE = Program(
    rules.jam_price,
    [["3"], ["1"], ["12"], ["0"]],
    [_("It is like the practice above: one line with `int(input(...))`, and one with `print`.")],
    mistakes=[Mistake(rules.jam_price, {'int(input("> "))': 'input("> ")'}, STILL_TEXT)],
    printing="numbers",
)

READ_NUMBER = Exercise(
    rules.read_number,
    [(text,) for text in ("3", "three", "-2", "12", "1", "0", "-1", "", "2.5")],
    [
        BEGIN.about(line="def read_number(text):"),
        _("Put `int(text)` under `try`, and give it a name. After that, ask if it is below 0."),
    ],
    from_scratch=True,
)

READ_COMMAND = Exercise(
    rules.read_command,
    [(each,) for each in ("pick 3", "COOK 12", "Sell", "", "  ", " eat  2 jars", "a b", "go -1")],
    [
        BEGIN.about(line="def read_command(line):"),
        _("Make the list of words first. Its `len` tells you which row of the table you are in."),
    ],
    helpers=[READ_NUMBER],
    from_scratch=True,
)

SHOW_STALL = Exercise(
    rules.show_stall,
    [({"berries": 3, "jam": 0},), (STALLS[0],), ({"figs": 12},)],
    [
        BEGIN.about(line="def show_stall(stall):"),
        _('Build a list with an f-string for each key. Then `", ".join(...)` makes it one string.'),
    ],
    from_scratch=True,
)

OBEY = Exercise(
    rules.obey,
    list(product(STALLS, WORDS, (3, 1, 5, 6, 0))),
    [
        BEGIN.about(line="def obey(stall, word, amount):"),
        _("Each row of the table is one `if` or `elif`, with two questions joined by `and`."),
    ],
    from_scratch=True,
)

JAM_STALL = Program(
    rules.jam_stall,
    [
        ["quit"],
        ["pick 3", "COOK", "", "sell 2", "Quit"],
        ["pick 5", "pick 3", "cook 4", "sell 3", "sell", "pick", "quit"],
        ["pick 5", "pick 5", "cook 5", "sell 5", "pick", "quit"],
    ],
    [
        _("Make the stall in this cell, above the loop. The five steps go inside `while True:`."),
        _("`word, amount = read_command(input())` asks for a line, and takes it apart."),
    ],
    mistakes=[
        Mistake(
            rules.jam_stall, {'")\n            break\n        word': '")\n        word'}, NO_BREAK
        ),
        Mistake(rules.jam_stall, {"stall = obey(stall, word, amount)": "pass"}, NOT_OBEYED),
    ],
    helpers=[READ_NUMBER, READ_COMMAND, SHOW_STALL, OBEY],
    printing="numbers",
)

EXERCISES = [JAM_PRICE, *JAM_STALL.helpers, JAM_STALL]
