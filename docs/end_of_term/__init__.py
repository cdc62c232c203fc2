from lessons.checking.exercise import Exercise, Lesson, Part, Program, Snippet, Value, Written

from . import rules

LESSON = Lesson(
    "end_of_term",
    "End of term",
    files=["marks.txt"],
    exercises=[
        Exercise(
            rules.level,
            [
                Part("levels", [(75,), (60,), (59,)], hidden=[(100,)]),
                # The model raises a ValueError for 101, so an answer must too.
                Part("errors", [(101,)], hidden=[(-1,)]),
            ],
        ),
        Exercise(
            rules.Jar,
            [Snippet("jar = Jar(9)\njar.take(2)\njar.sweets"), Snippet("Jar(1).take(2)")],
            hidden=[Snippet("jar = Jar(4)\njar.take(4)\njar.sweets")],
            points=3,
        ),
        Exercise(rules.welcome, [Snippet("welcome()", typed=[name]) for name in ("Ann", "Bo")]),
        # Equal dictionaries may differ in order, so this case makes a list.
        Exercise(rules.label, [Snippet("list(label(pear=3, fig=2).items())"), Snippet("label()")]),
        Exercise(rules.total, [([4, 5],), ([],)], ["Start from 0."], banned=["sum"]),
        Exercise(
            rules.lines_in,
            [("marks.txt",), Snippet("open('none.txt', 'w').close()\nlines_in('none.txt')")],
        ),
        Value("week", 604800),
        Value("shape", "c"),
        Written("why_loops", points=3),
        Program(rules.celsius, [["55"], ["212"]], hidden=[["-40"]], points=2),
        Exercise(rules.digits, [(7,), (305,)], banned=["for", "while", "str"], required=["digits"]),
        # One roll cannot be compared, but the set of many can.
        Exercise(rules.roll, [Snippet("sorted({roll() for _ in range(500)})")]),
    ],
)
