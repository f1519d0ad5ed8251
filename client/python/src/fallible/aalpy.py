"""AALpy's own learners against a fallible teacher. This module needs the package's aalpy extra.

AALpy expects the output after every letter of a word, but a teacher charges for each. Its L* and
KV read only the last, provided that they run without AALpy's cache, as lstar and kv here do.
"""

from collections.abc import Hashable, Sequence
from typing import Any

from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_KV, run_Lstar

from .errors import FallibleError
from .hypotheses import Automaton, evaluate
from .lesson import Lesson
from .points import Word


class LessonSUL(SUL):
    """A lesson as a system under learning, at one query a word. Its inputs are Rules.letters."""

    def __init__(self, lesson: Lesson[Word]) -> None:
        super().__init__()
        if lesson.rules.domain != "words":
            raise FallibleError(
                f"AALpy learns languages of words, but this lesson is on {lesson.rules.domain}"
            )
        self.lesson = lesson
        self.labels: dict[Word, bool] = {}
        self._index = {letter: a for a, letter in enumerate(lesson.rules.letters)}
        self._steps: list[str] = []

    def query(self, word: Sequence[str]) -> list[bool | None]:
        """Return the word's label, after a None for each shorter prefix."""
        point = tuple(self._index[letter] for letter in word)
        if point not in self.labels:
            if (label := self.lesson.ask(point)) is None:
                raise FallibleError(f"AALpy needs every answer, but got none for the word {list(word)}")
            self.labels[point] = label
            self.num_queries += 1
        return [*[None] * (len(word) - 1), self.labels[point]]

    def pre(self) -> None:
        self._steps.clear()

    def step(self, letter: str | None) -> bool | None:
        self._steps += [] if letter is None else [letter]
        return self.query(self._steps)[-1]

    def post(self) -> None:
        """There is nothing to clean up."""


class LessonOracle(Oracle):
    """The teacher's equivalence query. A counterexample's label is known without asking."""

    sul: LessonSUL

    def __init__(self, sul: LessonSUL) -> None:
        super().__init__(list(sul.lesson.rules.letters), sul)

    def find_cex(self, hypothesis: Any) -> tuple[Any, ...] | None:
        if not isinstance(self.sul, LessonSUL):
            raise FallibleError(
                "AALpy's cache needs the label of every prefix: pass cache_and_non_det_check=False"
            )
        states = sorted(hypothesis.states, key=lambda state: state is not hypothesis.initial_state)
        number: dict[Hashable, int] = {state: q for q, state in enumerate(states)}
        automaton = Automaton(
            [state.is_accepting for state in states],
            [[number[state.transitions[letter]] for letter in self.alphabet] for state in states],
        )
        if (point := self.sul.lesson.guess(automaton)) is None:
            return None
        word, label = tuple(self.alphabet[a] for a in point), not evaluate(automaton, point)
        if self.sul.labels.setdefault(point, label) != label:
            raise FallibleError(
                f"AALpy needs an honest teacher, but got both labels for the word {list(word)}"
            )
        return word


def lstar(lesson: Lesson[Word]) -> None:
    """Learn by AALpy's L*, with Rivest and Schapire's use of counterexamples."""
    _run(run_Lstar, lesson)


def kv(lesson: Lesson[Word]) -> None:
    """Learn by AALpy's KV."""
    _run(run_KV, lesson)


def _run(algorithm: Any, lesson: Lesson[Word]) -> None:
    oracle = LessonOracle(LessonSUL(lesson))
    algorithm(oracle.alphabet, oracle.sul, oracle, "dfa", cache_and_non_det_check=False, print_level=0)
