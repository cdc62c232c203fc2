"""Checks the wrong answers in tests/wrong_answers, and counts marked lines and time.

    python -m tests.benchmarks.diagnoses [--show] [FILE ...]

Whether a card is true and useful cannot be counted: --show prints each beside its label, to be read.
"""

import contextlib
import io
import json
import sys
from pathlib import Path
from statistics import median

from tests.support import EXERCISES, LESSONS, lesson_of, model, timed_result

WRONG_ANSWERS = Path(__file__).parents[1] / "wrong_answers"
RACE = LESSONS["race"].names
GIVEN = """
def first_quarter(step):
    if step <= 11:
        return (15, 11 - step)
    else:
        return (26 - step, 0)

def first_zone(step):
    return (14 - step, 13)
"""


def tried(name, code):
    """The result, and the milliseconds that it took, in a notebook where all else is right."""
    others = [model(other) for other in lesson_of(name).names if other != name]
    with contextlib.redirect_stdout(io.StringIO()):
        result, seconds = timed_result(name, GIVEN, *others, code)
    return result, 1000 * seconds


def marked_lines(result, answer, only_blamed=False):
    """For each line that the card shows or blames, whether the answer's label lists it as faulty."""
    lines = answer["code"].split("\n")
    faulty = {(number, lines[number - 1].strip()) for number in answer["lines"]}
    shown = [each for each in result.locations if each.is_blamed or not only_blamed]
    marked = {(location.number, location.line.strip()) for location in shown}
    return [line in faulty for line in marked]


def show(number, answer, result):
    print(f"=== {number}. {answer['exercise']}")
    print(*(f"{n:2} {line}" for n, line in enumerate(answer["code"].split("\n"), 1)), sep="\n")
    print(f"LABEL (lines {answer['lines']}): {answer['truth']}")
    print(
        f"CARD (highlights lines {sorted({e.number for e in result.locations if e.is_blamed})}):\n{result}\n"
    )


def report(path, slowest_pass):
    answers = json.loads(path.read_bytes())
    rows = [(answer, *tried(answer["exercise"], answer["code"])) for answer in answers]
    if "--show" in sys.argv:
        for number, (answer, result, _ms) in enumerate(rows):
            show(number, answer, result)
    marks = [marked_lines(result, answer) for answer, result, _ms in rows]
    blamed = [each for answer, result, _ms in rows for each in marked_lines(result, answer, True)]
    words = median(len(str(result).split()) for _answer, result, _ms in rows)
    print(
        f"{path.name}: {sum(map(any, marks))} of {len(rows)} cards point at a labelled line. "
        f"{blamed.count(False)} of {len(blamed)} blamed lines are not labelled. "
        f"The median card has {words:.0f} words."
    )
    for is_race, title in {False: "first three lessons", True: "race"}.items():
        own = [(result, ms) for a, result, ms in rows if (a["exercise"] in RACE) == is_race]
        times = [ms / slowest_pass[is_race] for _result, ms in own]
        ending = [ms for result, ms in own if getattr(result.problem, "kind", "") != "endless"]
        if own:
            print(
                f"  Time in the {title}, against their slowest passing check: median "
                f"{median(times):.2f}, worst {max(ending) / slowest_pass[is_race]:.1f}, "
                f"or {max(times):.1f} with endless loops."
            )


if __name__ == "__main__":
    # The race is timed apart, because its tournament would flatter the other lessons.
    slowest = {False: 0, True: 0}
    for name in EXERCISES:
        best = min(tried(name, model(name))[1] for _run in range(3))
        slowest[name in RACE] = max(slowest[name in RACE], best)
    print(
        f"The slowest passing check takes {slowest[False]:.0f} ms, or {slowest[True]:.0f} in the race."
    )
    files = [Path(word) for word in sys.argv[1:] if word != "--show"]
    for file in files or sorted(WRONG_ANSWERS.glob("*.json")):
        report(file, slowest)
