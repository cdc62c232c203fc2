"""Every single change to a model answer is caught, unless it behaves the same."""

import ast
import copy
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from lessons.checking.answers.versions import Answers
from lessons.checking.compare import answer_key, is_right, run_authors_code
from lessons.checking.exercise import Program
from lessons.checking.running.runner import call_once
from lessons.checking.running.source import model_code
from lessons.checking.running.values import plain_copy
from lessons.race import rules as race_rules
from lessons.race.feedback import LANDINGS
from lessons.race.game import play_against_chance
from lessons.virtual_pet import rules as pet_rules
from tests.support import DRILLS, EXERCISES, lesson_of, model

COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod]


def changes(node):
    """(field, new value) for each way to change this node."""
    match node:
        case ast.Compare(ops=[old]):
            yield from (("ops", [new()]) for new in COMPARISONS if not isinstance(old, new))
        case ast.BinOp(op=old) | ast.AugAssign(op=old):
            yield from (("op", new()) for new in ARITHMETIC if not isinstance(old, new))
        case ast.BoolOp(op=old):
            yield "op", ast.Or() if isinstance(old, ast.And) else ast.And()
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield "operand", ast.UnaryOp(ast.Not(), operand)
        case ast.Constant(value=int(number)):
            yield from (("value", number + step) for step in (-1, 1))
        case ast.Constant(value=str(text)):
            yield "value", text + "x"
    for field in ("body", "orelse"):
        lines = getattr(node, field, [])
        for place in range(len(lines) if not isinstance(node, ast.Module) else 0):
            yield field, [*lines[:place], ast.Pass(), *lines[place + 1 :]]


def mutants(code):
    tree = ast.parse(code)
    del tree.body[0].body[0]  # The docstring.
    for place, node in enumerate(ast.walk(tree)):
        for field, value in changes(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[place], field, value)
            yield ast.unparse(mutant)


def a_position(dice):
    """Both players' pawns, a player, a card and that player's legal moves."""
    while True:
        pawns = [
            [dice.choice((0, 65, step, step)) for step in dice.sample(range(1, 65), 4)]
            for _ in "ab"
        ]
        player, card = dice.randrange(2), dice.randint(1, 8)
        if moves := race_rules.legal_moves(pawns[player], card):
            return pawns, player, card, moves


RACE = {
    "legal_moves": lambda dice, pawns, player, card, moves: (pawns[player], card),
    "bumped": lambda dice, pawns, player, card, moves: (
        pawns[player],
        player,
        dice.choice([None, *range(60)]),
    ),
    "move_pawn": lambda dice, pawns, player, card, moves: (pawns, player, dice.choice(moves), card),
    "has_won": lambda dice, pawns, player, card, moves: (pawns[player],),
    "longest_move": lambda dice, pawns, player, card, moves: (moves, card),
}


def a_line(dice):
    words = ["pick", "COOK", "Sell", "x", *map(str, range(-2, 9))]
    return " ".join(dice.choices(words, k=dice.randrange(4)))


def a_stall(dice):
    return {key: dice.randrange(13) for key in ("berries", "jam", "coins")}


def a_game(dice):
    words = ["pick", "cook", "sell"]
    return [*(f"{dice.choice(words)} {dice.randrange(6)}" for _ in range(30)), "quit"]


TYPED = {"jam_price": lambda dice: [str(dice.randrange(50))], "jam_stall": a_game}
STALL = {
    "read_number": lambda dice: (a_line(dice),),
    "read_command": lambda dice: (a_line(dice),),
    "show_stall": lambda dice: (a_stall(dice),),
    "obey": lambda dice: (
        a_stall(dice),
        dice.choice(["pick", "cook", "sell", "x"]),
        dice.randrange(8),
    ),
}


def wider_cases(exercise):
    """Inputs chosen with no regard to the checks' own, where those cannot list them all."""
    dice = random.Random(1)
    if "pet" in exercise.parameters:
        for _ in range(4_000):
            pet = {stat: dice.randint(0, dice.choice((3, 12, 120))) for stat in pet_rules.new_pet()}
            pet["sleep"] = dice.choice((dice.randrange(80), 78, 79))
            pet["health"] = max(pet["health"], exercise.name not in ("is_alive", "describe"))
            yield (pet, dice.choice("fspbtq"))[: len(exercise.parameters)]
    elif "pieces" in exercise.parameters:
        yield from ((dice.sample(range(80), 5),) for _ in range(100))
    elif exercise.name in STALL:
        yield from (STALL[exercise.name](dice) for _ in range(1_000))
    elif exercise.name in RACE:
        yield from (RACE[exercise.name](dice, *a_position(dice)) for _ in range(1_000))
    else:
        yield from exercise.cases


def behaves_the_same(exercise, function):
    if exercise.is_program:
        dice = random.Random(1)
        wider = Program(
            exercise.model, [TYPED[exercise.name](dice) for _ in range(40)], printing="numbers"
        )
        return is_right(wider, run_authors_code(wider, function, wider.cases))
    if exercise.name == "caretaker":
        pet = pet_rules.new_pet()
        for _ in range(10_000):
            pet = pet_rules.tick(pet_rules.press(pet, function(dict(pet))))
            if pet["health"] == 0:
                return False
        return True
    if exercise.name == "is_good_landing":
        return [function(rule) for _words, rule in LANDINGS.values()] == [True, *[False] * 4]
    if exercise.name == "my_strategy":  # On other games than the check's.
        return (
            sum(
                play_against_chance(function, random.Random(-n), n % 2) for n in range(1_001, 1_201)
            )
            > 110
        )
    if exercise.name == "play_race":
        return all(function(seed) == exercise.model(seed) for seed in range(100, 150))
    return all(
        function(*map(plain_copy, case)) == exercise.model(*map(plain_copy, case))
        for case in wider_cases(exercise)
    )


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_lets_no_mutant_through(name):
    exercise, caught = EXERCISES[name], 0
    if name == "play_race":  # Many of its mutants never end. A game takes a few thousand lines.
        exercise = replace(exercise, lines=100_000)
        assert not answer_key(exercise).errors
    # Each of a strategy's mutants plays up to 500 games.
    for code in list(mutants(model_code(exercise.model)))[:: 3 if name == "my_strategy" else 1]:
        variables = exercise.model.__globals__ | {"__name__": "__main__"}
        cells = ["import random", *(model(helper.name) for helper in exercise.helpers), code]
        exec("\n".join(cells), variables)
        if name == "my_strategy":
            with suppress(Exception):
                if behaves_the_same(exercise, variables[name]):
                    continue  # It may pass or fail, so the check's slower games would show nothing.
        answer = (
            Answers(cells, replace(lesson_of(name), exercises=[exercise])).last(exercise).answer
        )
        assert not any(each.ran_forbidden for each in answer.attempt.observations)
        if answer.passes:
            assert behaves_the_same(exercise, variables[name]), code
        else:
            caught += 1
    assert caught


def another_like(value, dice, least):
    match value:
        case bool():
            return dice.random() < 0.5
        case int():
            return max(least, value + dice.randint(-6, 6))
        case dict():
            return {key: another_like(each, dice, least) for key, each in value.items()}
        case list() | tuple():
            return type(value)(another_like(each, dice, least) for each in value)
    return value


@pytest.mark.parametrize(
    "name",
    [name for name in DRILLS if DRILLS[name].trial is call_once and not DRILLS[name].is_program],
)
def test_a_drill_lets_no_mutant_through(name):
    drill, dice, wider = DRILLS[name], random.Random(1), []
    quick = replace(drill, lines=2_000)
    least = 60 if name == "zone_and_step" else 1
    for case in (another_like(case, dice, least) for case in drill.cases * 30):
        with suppress(LookupError, ValueError):
            wider.append((case, drill.model(*plain_copy(case))))
    for code in mutants(model_code(drill.model)):
        exec(code, variables := drill.model.__globals__ | {"__name__": "__main__"})
        if Answers(["import random", code], lesson_of(name)).last(quick).answer.passes:
            assert [
                case for case, right in wider if variables[name](*plain_copy(case)) != right
            ] == [], code


@pytest.mark.parametrize("name", [name for name in DRILLS if DRILLS[name].parameters])
def test_each_value_that_a_drill_is_given_varies_between_its_cases(name):
    """Otherwise a number copied from the card would pass."""
    columns = [
        column
        for values in zip(*DRILLS[name].cases, strict=True)
        for column in zip(*(v.values() if type(v) is dict else [v] for v in values), strict=True)
    ]
    assert min(len(set(map(repr, column))) for column in columns) > 1
