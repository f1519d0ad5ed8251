"""The forms of a hypothesis.

Variables are numbered from 1. The literal 3 says that variable 3 is 1, and -3 that it is 0.
True and False are hypotheses too, over assignments or words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import index
from typing import Literal, TypeVar

from .errors import BadHypothesis
from .points import AddressPoint, DataPoint, Point, Word

T = TypeVar("T")
Operator = Literal["variable", "and", "or", "xor"]


class _Normal:
    """A set of sets of literals."""

    def __init__(self, sets: Iterable[Iterable[int]] = ()) -> None:
        self.sets = frozenset(map(self._literals, self._items(sets)))

    def _literals(self, literals: Iterable[int]) -> frozenset[int]:
        items = self._items(literals)
        try:
            return frozenset(map(index, items))
        except TypeError:
            raise self._misshapen(literals) from None

    def _items(self, items: Iterable[T]) -> list[T]:
        if isinstance(items, str):
            raise self._misshapen(items)
        try:
            iterator = iter(items)
        except TypeError:
            raise self._misshapen(items) from None
        return list(iterator)

    def _misshapen(self, part: object) -> BadHypothesis:
        name = type(self).__name__
        return BadHypothesis(
            f"a {name} takes a list of lists of whole numbers, as in {name}([[1, 2], [-3]]),"
            f" so {part!r:.80} is out of place"
        )

    def sorted(self) -> list[list[int]]:
        """Return the terms or clauses in an order that depends on nothing else."""
        return sorted(sorted(literals, key=lambda v: (abs(v), v)) for literals in self.sets)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other.sets == self.sets

    def __hash__(self) -> int:
        return hash(self.sets)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.sorted()})"


class Dnf(_Normal):
    """True where some term is: Dnf([[1, 2], [-3]]) is x1&x2 | !x3."""


class Cnf(_Normal):
    """True where every clause is: Cnf([[1, 2], [-3]]) is (x1 | x2) & !x3."""


@dataclass
class Circuit:
    """Gates numbered from 1, of which the last is the output unless another is named.

    A negative number stands for a gate's negation. This is x1 ^ !x2:

        c = Circuit()
        c.add("xor", c.add("variable", 1), -c.add("variable", 2))
    """

    gates: list[tuple[Operator, tuple[int, ...]]] = field(default_factory=list)
    output: int | None = None

    def add(self, operator: Operator, *inputs: int) -> int:
        """Add a gate over one variable, or over earlier gates, and return its number."""
        self.gates.append((operator, inputs))
        return len(self.gates)


@dataclass
class Diagram:
    """An ordered decision diagram. Node 0 is false, node 1 is true, and the others count from 2.

    Along every edge the variables come in the given order. The last node is the root unless
    another is named. This is x1 & !x2:

        d = Diagram(order=[1, 2])
        d.add(1, low=0, high=d.add(2, low=1, high=0))
    """

    order: Sequence[int]
    nodes: list[tuple[int, int, int]] = field(default_factory=list)
    root: int | None = None

    def add(self, variable: int, low: int, high: int) -> int:
        """Add a node that goes on to low if the variable is 0, or else to high. Return its number."""
        self.nodes.append((variable, low, high))
        return len(self.nodes) + 1

    def start(self) -> int:
        """Return the number of the root. A diagram with neither nodes nor a root is false."""
        if self.root is not None:
            return self.root
        return len(self.nodes) + 1 if self.nodes else 0


@dataclass(frozen=True)
class Automaton:
    """A complete DFA that starts in state 0. From state q, letter a leads to next[q][a]."""

    accepting: Sequence[bool]
    next: Sequence[Sequence[int]]


@dataclass(frozen=True)
class Mealy:
    """Starts in state 0. In state q, letter a puts out outputs[q][a] and leads to next[q][a]."""

    outputs: Sequence[Sequence[str]]
    next: Sequence[Sequence[int]]

    def trace(self, word: Word) -> tuple[str, ...]:
        """Return the output for each letter. This asks the teacher nothing."""
        return tuple(self.outputs[q][a] for q, a in zip(_run(self.next, word), word, strict=False))


@dataclass(frozen=True)
class Moore:
    """Starts in state 0. State q puts out outputs[q], and letter a leads from it to next[q][a]."""

    outputs: Sequence[str]
    next: Sequence[Sequence[int]]

    def trace(self, word: Word) -> tuple[str, ...]:
        """Return the output of each state on the way, the start included."""
        return tuple(self.outputs[q] for q in _run(self.next, word))


def _run(successors: Sequence[Sequence[int]], word: Word) -> list[int]:
    return list(accumulate(word, lambda q, a: successors[q][a], initial=0))


@dataclass(frozen=True)
class Addressing:
    """Maps a(i, j) to rows[i][j], and to 1 the data point in the column at the rows' parities."""

    rows: Sequence[str]
    column: int = 0


@dataclass(frozen=True)
class Branch:
    """A node of a tree over assignments, which tests a variable."""

    variable: int
    zero: "Hypothesis"
    one: "Hypothesis"


@dataclass(frozen=True)
class Conjunction:
    """True at the assignments at which all parts are."""

    parts: Sequence["Hypothesis"]


@dataclass(frozen=True)
class Prefix:
    """A node of a tree over words. after[a] decides the rest of a word that starts with letter a."""

    empty: "Hypothesis"
    after: Sequence["Hypothesis"]


Hypothesis = (
    bool
    | Dnf
    | Cnf
    | Circuit
    | Diagram
    | Automaton
    | Mealy
    | Moore
    | Addressing
    | Branch
    | Conjunction
    | Prefix
)


def evaluate(h: Hypothesis, point: Point) -> bool:
    """Return the value of a hypothesis at a point. This asks the teacher nothing."""
    while True:
        match h, point:
            case bool(), _:
                return h
            case Dnf(), str():
                return any(all(_holds(v, point) for v in term) for term in h.sets)
            case Cnf(), str():
                return all(any(_holds(v, point) for v in clause) for clause in h.sets)
            case Circuit(), str():
                return _simulate(h, point)
            case Diagram(), str():
                return _follow(h, point)
            case Conjunction(), str():
                return all(evaluate(part, point) for part in h.parts)
            case Branch(), str():
                h = h.one if _holds(h.variable, point) else h.zero
            case Prefix(), tuple():
                h, point = h.after[point[0]] if point else h.empty, point[1:]
            case Automaton(), tuple():
                return h.accepting[_run(h.next, point)[-1]]
            case Addressing(), AddressPoint():
                return h.rows[point.bit][point.column] == "1"
            case Addressing(), DataPoint():
                return point == DataPoint("".join(str(row.count("1") % 2) for row in h.rows), h.column)
            case _:
                raise TypeError(f"a {type(h).__name__} has no value at {point!r:.80}")


def _holds(literal: int, point: str) -> bool:
    return point[abs(literal) - 1] == "01"[literal > 0]


def _follow(diagram: Diagram, point: str) -> bool:
    node = diagram.start()
    for _ in diagram.order:  # no path is longer, so a cycle cannot hang this
        if node > 1:
            variable, low, high = diagram.nodes[node - 2]
            node = high if _holds(variable, point) else low
    if node > 1:
        raise BadHypothesis("a path of the Diagram does not follow its order")
    return node == 1


def _simulate(circuit: Circuit, point: str) -> bool:
    values: dict[int, bool] = {}
    for number, (operator, inputs) in enumerate(circuit.gates, 1):
        true = sum(_holds(i, point) if operator == "variable" else values[i] for i in inputs)
        value = true % 2 == 1 if operator == "xor" else true > 0 if operator == "or" else true == len(inputs)
        values[number], values[-number] = value, not value
    return values[circuit.output or len(circuit.gates)]
