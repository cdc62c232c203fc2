"""Lesson 5: a jam stall that the learner makes alone. It needs no engine and no view of ours."""

from lessons.checking.exercise import Lesson
from lessons.language import _
from lessons.your_game.drills import DRILLS
from lessons.your_game.exercises import EXERCISES

LESSON = Lesson("your_game", _("Your own game"), EXERCISES, drills=DRILLS)
