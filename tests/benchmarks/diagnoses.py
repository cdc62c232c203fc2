"""How often a wrong answer gets a diagnosis and its line, and how long that takes.

python -m tests.benchmarks.diagnoses [--show] [FILE ...]

Whether a diagnosis is true cannot be counted: --show prints each beside its label, to be read.
"""

import contextlib
import io
import json
import sys
from pathlib import Path
from statistics import median

from tests.support import EXERCISES, LESSONS, examination_of, model

WRONG_ANSWERS = Path(__file__).parents[1] / "wrong_answers"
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
    """The verdict, and the milliseconds that it took, in a notebook where all else is right."""
    others = [model(other) for other in EXERCISES if other != name]
    with contextlib.redirect_stdout(io.StringIO()):
        examination = examination_of(name, GIVEN, *others, code)
    return examination.verdict, 1000 * examination.seconds


def points_at(verdict, answer):
    lines = answer["code"].split("\n")
    wanted = {(number, lines[number - 1].strip()) for number in answer["lines"]}
    return any((place.number, place.line.strip()) in wanted for place in verdict.places)


def report(path, show, slowest_pass):
    answers = json.loads(path.read_bytes())
    results = [(answer, *tried(answer["exercise"], answer["code"])) for answer in answers]
    named = [any(said.id for said in verdict.diagnoses) for _answer, verdict, _ms in results]
    lined = [points_at(verdict, answer) for answer, verdict, _ms in results if answer["lines"]]
    errors = [n for n, (_a, verdict, _ms) in zip(named, results, strict=True) if verdict.problem]
    for number, (answer, verdict, ms) in enumerate(results) if show else ():
        marked = [place.number for place in verdict.places]
        print(f"--- {number}. {ms:.0f} ms, marked {marked}, labelled {answer['lines']}")
        print(answer["code"], f"LABEL {answer['truth']}", sep="\n")
        print(*(f"SAID [{said.id}] {said}" for said in verdict.diagnoses), sep="\n")
    times = [ms / slowest_pass for _answer, _verdict, ms in results]
    ending = [
        t
        for t, (_a, v, _ms) in zip(times, results, strict=True)
        if getattr(v.problem, "kind", "") != "endless"
    ]
    print(
        f"{path.name}: a diagnosis for {sum(named)} of {len(named)}, the labelled line for {sum(lined)} of {len(lined)}, "
        f"a cause for {sum(errors)} of {len(errors)} errors. Against the slowest passing check: "
        f"median {median(times):.2f}, worst {max(ending):.1f}, or {max(times):.1f} with endless loops."
    )


if __name__ == "__main__":
    # The wrong answers are to the first three lessons, and the race's tournament would flatter them.
    names = EXERCISES.keys() - {each.name for each in LESSONS["race"].exercises}
    slowest = max(min(tried(name, model(name))[1] for _run in range(3)) for name in names)
    print(f"The slowest passing check takes {slowest:.0f} ms.")
    files = [Path(word) for word in sys.argv[1:] if word != "--show"]
    for file in files or sorted(WRONG_ANSWERS.glob("*.json")):
        report(file, "--show" in sys.argv, slowest)
