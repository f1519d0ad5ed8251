"""AALpy's own learners against a fallible teacher. This module needs the package's aalpy extra.

AALpy expects the output after every letter of a word. A machine with outputs gives them all, but
for a language the teacher charges for each. There AALpy's L* and KV read only the last, provided
that they run without AALpy's cache, as lstar and kv here do.
"""

from collections.abc import Hashable, Sequence
from typing import Any

from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar

from .errors import FallibleError
from .hypotheses import Automaton, Mealy, Moore, evaluate
from .lesson import Lesson
from .points import Trace, Word
from .traces import TraceTree


class LessonSUL(SUL):
    """A lesson as a system under learning, at one query a word. Its inputs are Rules.letters."""

    def __init__(self, lesson: Lesson[Word]) -> None:
        super().__init__()
        if lesson.rules.domain not in ("words", "mealy", "moore"):
            raise FallibleError(
                f"AALpy learns machines on words, but this lesson is on {lesson.rules.domain}"
            )
        self.lesson = lesson
        self.labels: dict[Word, bool] = {}
        self._index = {letter: a for a, letter in enumerate(lesson.rules.letters)}
        self._steps: list[str] = []
        self._claims = TraceTree(moore=lesson.rules.domain == "moore")  # what AALpy has been told

    def query(self, word: Sequence[str]) -> list[bool | str | None]:
        """Return the output for each letter or, of a language, the word's label after a None for each."""
        point = tuple(self._index[letter] for letter in word)
        if self.lesson.rules.domain != "words":
            self.num_queries += 1
            # For the empty word AALpy wants one output too: a Moore machine's first.
            return list(self._outputs(point)[-max(1, len(word)) :]) or [None]
        if point not in self.labels:
            if (label := self.lesson.ask(point)) is None:
                raise FallibleError(f"AALpy needs every answer, but got none for the word {list(word)}")
            self.labels[point] = label
            self.num_queries += 1
        return [*[None] * (len(word) - 1), self.labels[point]]

    def _outputs(self, word: Word) -> Trace:
        trace = self.lesson.trace(word)
        if None in trace:
            raise FallibleError(f"AALpy needs every answer, but one is missing in the trace {trace}")
        self._claims.add(word, trace)
        if self._claims.trace(word) != trace:
            raise FallibleError(f"AALpy needs an honest teacher, but the trace {trace} overrules another")
        return trace

    def pre(self) -> None:
        self._steps.clear()

    def step(self, letter: str | None) -> bool | str | None:
        self._steps += [] if letter is None else [letter]
        return self.query(self._steps)[-1]

    def post(self) -> None:
        """There is nothing to clean up."""


class LessonOracle(Oracle):
    """The teacher's equivalence query. A counterexample's label is known without asking."""

    def __init__(self, sul: LessonSUL) -> None:
        super().__init__(list(sul.lesson.rules.letters), sul)
        self._own = sul  # AALpy may put its cache in place of self.sul

    def find_cex(self, hypothesis: Any) -> tuple[Any, ...] | None:
        if self.sul is not self._own and self._own.lesson.rules.domain == "words":
            raise FallibleError(
                "AALpy's cache needs the label of every prefix: pass cache_and_non_det_check=False"
            )
        machine = self._convert(hypothesis)
        if (point := self._own.lesson.guess(machine)) is None:
            return None
        word = tuple(self.alphabet[a] for a in point)
        if not isinstance(machine, Automaton):
            self._own.query(word)  # which is free, and shows a lie that the counterexample has exposed
            return word
        label = not evaluate(machine, point)
        if self._own.labels.setdefault(point, label) != label:
            raise FallibleError(
                f"AALpy needs an honest teacher, but got both labels for the word {list(word)}"
            )
        return word

    def _convert(self, hypothesis: Any) -> Automaton | Mealy | Moore:
        states = sorted(hypothesis.states, key=lambda state: state is not hypothesis.initial_state)
        number: dict[Hashable, int] = {state: q for q, state in enumerate(states)}
        successors = [[number[state.transitions[letter]] for letter in self.alphabet] for state in states]
        match self._own.lesson.rules.domain:
            case "mealy":
                return Mealy([[state.output_fun[a] for a in self.alphabet] for state in states], successors)
            case "moore":
                return Moore([state.output for state in states], successors)
        return Automaton([state.is_accepting for state in states], successors)


def lstar(lesson: Lesson[Word]) -> None:
    """Learn by AALpy's L*, with Rivest and Schapire's use of counterexamples."""
    _run(run_Lstar, lesson)


def kv(lesson: Lesson[Word]) -> None:
    """Learn by AALpy's KV."""
    _run(run_KV, lesson)


def lsharp(lesson: Lesson[Word]) -> None:
    """Learn a Mealy or Moore machine by AALpy's L#.

    It separates states by fixed words. An adaptive one would be paid for anew at each letter.
    """
    if lesson.rules.domain == "words":
        raise FallibleError("AALpy's L# needs the label of every prefix: for a language, use lstar or kv")
    _run(run_Lsharp, lesson, separation_rule="SepSeq")


def _run(algorithm: Any, lesson: Lesson[Word], **settings: str) -> None:
    oracle = LessonOracle(LessonSUL(lesson))
    kind = "dfa" if lesson.rules.domain == "words" else lesson.rules.domain
    algorithm(
        oracle.alphabet, oracle.sul, oracle, kind, cache_and_non_det_check=False, print_level=0, **settings
    )
