"""The board on the page: in colour, and as text in an Output widget."""

from typing import Any
from uuid import uuid4

import ipywidgets as widgets

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.game_panel import GamePanel
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules, render_news
from lessons.jupyter.widgets.panel import checkbox, click_listener, html, news_line, row
from lessons.language import Message, UserError, _, ngettext
from lessons.sorry import rules
from lessons.sorry.feedback import lines_of
from lessons.sorry.game import SQUARES, Pawn, place_pieces, read_pieces, split_pieces

CELLS = [rules.locate(square) for square in SQUARES]


class BoardPanel(GamePanel):
    """The board, redrawn whenever the pieces or one of the learner's rules change."""

    def __init__(self, lesson: Lesson, given: object, count_from: int, numbers: bool) -> None:
        self._rules = LiveRules(lesson)
        self._id = f"board-{uuid4().hex[:8]}-"
        self._pieces: list[int] = []
        self._pawns: list[Pawn] = []
        self._has_drawn = False
        self._input_error: Message | None = None  # Why the last input was not taken.
        self._picture = html(classes="board-picture")
        self._output = widgets.Output().add_class("board-text")
        self._news = news_line()
        self._typed = widgets.Text(
            description=str(_("Pieces")),
            placeholder=str(_("Type squares, then press Enter")),
            continuous_update=False,
        )
        self._typed.observe(self._on_typing, "value")
        self._first = widgets.Dropdown(
            options=[0, 1], value=count_from, description=str(_("Count from"))
        )
        self._first.observe(self._on_renumbering, "value")
        self._numbers = checkbox(_("Show square numbers"), self._draw_picture, numbers)
        clicks = click_listener(self._picture, self._on_click)
        controls = row(self._typed.add_class("board-pieces"), self._numbers, self._first)
        boards = row(self._picture, self._output, classes="board-both")
        super().__init__(lesson, [controls, boards, self._news], "sorry/board.css")
        self.listeners.append(clicks)
        self._draw_text(rules.EMPTY_BOARD)
        self._set_pieces(given)
        self._fill_field(" ".join(split_pieces(given)) if self._input_error else None)
        self._draw()

    def reload_rules(self) -> None:
        if self._rules.reload():
            self._draw()

    def can_load(self, exercise: Exercise, case: Case) -> bool:
        return exercise.name != "quarter_turn"  # Most of its cells are not squares.

    def load(self, exercise: Exercise, case: Case) -> None:
        self._pieces = list(case[0] if exercise.name == "draw_board" else case)
        self._input_error, self._numbers.value = None, True
        self._fill_field()
        self._draw()

    def _on_typing(self, change: Any) -> None:
        self._set_pieces(change.new)
        self._draw()

    def _on_renumbering(self, _change: object) -> None:
        self._input_error = None
        self._fill_field()
        self._draw()

    def _on_click(self, element: str) -> None:
        """Lift the piece on the square that was clicked, or put one there if there is none.

        A piece that would share a square with another is refused, with a message. A click that is
        not on a square does nothing.
        """
        clicked = element.removeprefix(self._id)
        if not clicked.isdecimal():
            return
        square = int(clicked)
        standing = [pawn.square for pawn in self._pawns if tuple(pawn.end_cell) == CELLS[square]]
        pieces = [piece for piece in self._pieces if piece not in (standing or [square])]
        if pieces == self._pieces:  # There was nothing to lift.
            pieces.append(square)
        self._set_pieces([piece + self._first.value for piece in pieces])
        self._fill_field()
        self._draw()

    def _set_pieces(self, given: object) -> None:
        try:
            self._pieces, self._input_error = read_pieces(given, self._first.value), None
        except UserError as error:
            self._input_error = error.message

    def _fill_field(self, refused: str | None = None) -> None:
        """Write the pieces into the field, or else the text that was refused, with no redraw."""
        squares = " ".join(str(piece + self._first.value) for piece in self._pieces)
        self._typed.unobserve(self._on_typing, "value")
        self._typed.value = squares if refused is None else refused
        self._typed.observe(self._on_typing, "value")

    def _draw(self) -> None:
        refusal = render_news(broken=BrokenRule([self._input_error])) if self._input_error else ""
        try:
            self._pawns, drawing = place_pieces(self._rules, self._pieces)
        except BrokenRule as broken:
            last = _("The last good board is still shown.") if self._has_drawn else None
            self._news.value = refusal + render_news(last, broken=broken)
        else:
            self._has_drawn = True
            self._draw_text(drawing.value)
            story = self._story(drawing.value)
            self._news.value = refusal or render_news(*story, printed=drawing.printed)
        self._draw_picture()

    def _story(self, drawing: str) -> list[Message]:
        first, pawns = self._first.value, self._pawns
        story = [_("Click a square to place a piece, and click the piece to lift it.")]
        if pawns:
            ends = [pawn.end + first for pawn in pawns]
            rest = ngettext("The piece rests on {ends}.", "The pieces rest on {ends}.", len(ends))
            story = [rest.about(ends=ends)]
        slides = _("The piece on {start} slides to {end}.")
        story += [
            slides.about(start=pawn.square + first, end=pawn.end + first)
            for pawn in pawns
            if pawn.end != pawn.square
        ]
        if lines_of(drawing) != lines_of(rules.draw_board(self._pieces)):
            story.append(
                _("Your code drew this, and it is not what the rules give. `check` says why.")
            )
        return story

    def _draw_text(self, drawing: str) -> None:
        # One HTML item, assigned whole: every other way of redrawing an Output flickers.
        data = {"text/plain": drawing, "text/html": render("sorry/text.html", drawing=drawing)}
        self._output.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

    def _draw_picture(self) -> None:
        self._picture.value = render(
            "sorry/board.svg",
            id=self._id,
            cells=CELLS,
            pawns=self._pawns,
            first=self._first.value,
            numbers=self._numbers.value,
        )
