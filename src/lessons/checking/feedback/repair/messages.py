"""What to say when an edit of each kind fixes an answer, and how large each kind of edit is.

No sentence gives the fixed line away: `hint` does that.
"""

from lessons.language import diagnosis

# The sizes of edits. A smaller repair is preferred, and lint.py's count as the smallest. A deletion
# comes next: if code can go altogether, a change that merely disables it is a coincidence.
LINT, DELETION, SUBSTITUTION, MOVE, ADDITION = range(5)

_BY_SIZE = {
    DELETION: [
        diagnosis("line-too-many", "This line does something that the rule does not ask for here."),
        diagnosis(
            "return-too-early",
            "`return` ends the whole function. Here it came first, so the later steps never ran.",
        ),
        diagnosis(
            "condition-too-many",
            "`{part}` has a condition too many: one of its parts does not belong here.",
        ),
    ],
    SUBSTITUTION: [
        diagnosis(
            "boundary",
            "`{part}` goes wrong exactly at its threshold. Should that very number count, or not?",
        ),
        diagnosis(
            "inside-a-block",
            "This line is indented too far. It belongs outside the `if` or the loop that it is in.",
        ),
        diagnosis(
            "return-inside-a-block",
            "This `return` is inside an `if` or a loop, so it does not happen when it should. It "
            "belongs after that, with fewer spaces in front.",
        ),
        diagnosis(
            "outside-its-block",
            "This line is not indented far enough. It belongs inside the `if` or the loop above "
            "it.",
        ),
        diagnosis(
            "elif-for-if",
            "This is only asked when the condition above it was `False`. But both can happen, one "
            "after the other.",
        ),
        diagnosis(
            "under-an-else",
            "This line is under an `else`, so it never runs when the `if` above it is `True`. But "
            "it is needed in some of those cases too.",
        ),
        diagnosis(
            "position-for-item",
            "`{part}` gives the positions 0, 1, 2 and so on, but your loop uses them as if they "
            "were the items.",
        ),
        diagnosis(
            "and-or-swapped",
            "Your `and` and `or` are swapped. `and` needs both of its sides to be true. For `or`, "
            "one is enough.",
        ),
        diagnosis(
            "and-or",
            "Look at how the conditions on this line are joined. `and` needs both of its sides to "
            "be true. For `or`, one is enough.",
        ),
        diagnosis(
            "not-too-many", "`{part}` is the wrong way around. Does the rule need that `not`?"
        ),
        diagnosis("key", "`{part}` is the wrong key for this place."),
        diagnosis(
            "comparison",
            "`{part}` compares the right things, with the wrong sign. Read it aloud beside the "
            "rule.",
        ),
        diagnosis(
            "not-missing", "`{part}` is the wrong way around here. The rule needs its opposite."
        ),
        diagnosis("not-misplaced", "In `{part}`, the `not` stands in front of the wrong thing."),
        diagnosis(
            "assignment",
            "Look at the sign that changes the value here. `=` replaces it, `+=` adds to it, and "
            "`-=` takes from it.",
        ),
        diagnosis("operator", "One of the arithmetic signs in `{part}` is the wrong one."),
        diagnosis("order", "Two things in `{part}` are in the wrong order."),
        diagnosis(
            "sum-misplaced", "In `{part}`, the arithmetic is done to the wrong one of the two."
        ),
        diagnosis("name", "`{part}` is the wrong name for this place. Which one do you need here?"),
        diagnosis(
            "brackets",
            "Python does not group `{part}` in the way that the rule needs. Brackets decide what "
            "is worked out first.",
        ),
        diagnosis("number", "`{part}` is not the number that the rule needs here."),
        diagnosis(
            "text", "`{part}` is not the text that the rule needs here. Every character counts."
        ),
        diagnosis("part-too-many", "`{part}` does more to its value than the rule asks for."),
        diagnosis(
            "while-for-if", "This `while` repeats its lines, and they should run once at most."
        ),
        diagnosis(
            "if-for-elif",
            "This `if` is asked even when the one above it was `True`. Only one of them should "
            "happen.",
        ),
    ],
    MOVE: [
        diagnosis(
            "before-its-if",
            "This line runs before the `if` has asked its question, so it runs every time. It "
            "belongs inside.",
        ),
        diagnosis(
            "no-last-return",
            "Your function can reach its end without a `return`, and then it hands nothing back. "
            "Every way through it needs one.",
        ),
        diagnosis(
            "changed-too-soon",
            "This line changes a variable whose old value the next line still needs.",
        ),
        diagnosis(
            "too-late",
            "This step comes too late. Each line sees what the lines before it did, so their "
            "order matters.",
        ),
    ],
    ADDITION: [
        diagnosis(
            "condition-missing",
            "`{part}` is not the whole condition. The rule asks one more question here.",
        ),
        diagnosis(
            "part-missing",
            "`{part}` is not quite the number that is needed here. One more step of arithmetic is "
            "missing.",
        ),
    ],
}
MESSAGES = {message.id: message for messages in _BY_SIZE.values() for message in messages}
SIZES = {message.id: size for size, messages in _BY_SIZE.items() for message in messages}
# For a line that can be fixed in several ways, which disagree about the cause.
NEUTRAL = diagnosis(
    "line-at-fault",
    "One small change to the marked line would make every test pass. Read it beside the rule.",
)
