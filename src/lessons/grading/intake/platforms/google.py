"""One folder of `NAME - FILE` or `FILE - NAME`."""

from collections import Counter
from collections.abc import Callable, Sequence

from lessons.grading.intake.students import stem


def names(files: Sequence[str], is_a_name: Callable[[str], bool]) -> dict[str, str]:
    """A file's NAME is the end that could be one, and that the fewest other files have."""
    ends = {file: stem(file).split(" - ") for file in files if " - " in file}
    times = Counter(end for parts in ends.values() for end in set(parts))
    if 2 * len(ends) < len(files):
        return {}
    # Where that does not settle it, the other files say which end holds the names.
    first, last = (
        len({p[place] for p in ends.values() if is_a_name(p[place])}) for place in (0, -1)
    )
    order = (0, -1) if first >= last else (-1, 0)
    most = max(times.values(), default=0)
    return {
        file: min(candidates, key=lambda end: times[end] == most > len(ends) / 2)
        for file, parts in ends.items()
        if (candidates := [parts[place] for place in order if is_a_name(parts[place])])
    }
