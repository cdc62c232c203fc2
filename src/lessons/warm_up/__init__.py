"""The first notebook, which shows how checks work. It has no game, and is never graded."""

from lessons.checking.exercise import Exercise as Exercise
from lessons.checking.exercise import Lesson
from lessons.checking.exercise import Mistake as Mistake
from lessons.language import _
from lessons.language import diagnosis as diagnosis
from lessons.warm_up.drills import DRILLS
from lessons.warm_up.exercises import BERRIES_LEFT

LESSON = Lesson("warm_up", _("Warm-up"), [BERRIES_LEFT], drills=DRILLS)
