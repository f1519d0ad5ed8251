"""How a lesson went, in the teacher's word."""

from dataclasses import dataclass

from .hypotheses import Hypothesis
from .points import Point, decode_point
from .v1 import teacher_pb2 as pb
from .wire import decode_enum, decode_hypothesis


@dataclass(frozen=True)
class Cost:
    """Distinct points asked, equivalence queries, and their sum at the lesson's price."""

    membership: int
    equivalence: int
    total: int
    resets: int = 0
    """The words that a machine with outputs was run on. They and their symbols count in place of points."""
    symbols: int = 0


@dataclass(frozen=True)
class Disclosure:
    """What the teacher admits after a lesson."""

    unanswered: int
    lies: list[Point]
    false_counterexamples: list[Point]
    target: Hypothesis | None


@dataclass(frozen=True)
class Report:
    """The state and cost of a lesson."""

    lesson: str
    state: str
    """One of "open", "solved", "tested", "abandoned", "wrong", "undecided", "budget spent", "expired"."""
    cost: Cost
    disclosure: Disclosure | None
    replay_url: str

    @property
    def solved(self) -> bool:
        """Whether the teacher has proved a hypothesis right."""
        return self.state == "solved"

    @property
    def succeeded(self) -> bool:
        """Whether it is solved, or a hypothesis has passed the tests of a program, which is no proof."""
        return self.state in ("solved", "tested")

    def __str__(self) -> str:
        c, told = self.cost, self.disclosure
        asked = f"{c.resets} resets, {c.symbols} symbols" if c.resets else f"{c.membership} membership"
        text = f"{self.state}: cost {c.total} ({asked}, {c.equivalence} equivalence)"
        if told:
            faults = {
                "unanswered": told.unanswered,
                "lies": len(told.lies),
                "false counterexamples": len(told.false_counterexamples),
            }
            text += "".join(f"; {kind}: {count}" for kind, count in faults.items() if count)
        return text + (f"; replay: {self.replay_url}" if self.replay_url else "")


def decode_cost(cost: pb.Cost, price: int) -> Cost:
    asked = cost.resets + cost.symbols if cost.resets else cost.membership
    return Cost(
        cost.membership, cost.equivalence, asked + price * cost.equivalence, cost.resets, cost.symbols
    )


def decode_report(lesson: pb.Lesson) -> Report:
    told, columns = lesson.disclosure, lesson.rules.domain.addresses.columns
    disclosure = Disclosure(
        told.unanswered,
        [decode_point(p) for p in told.lies],
        [decode_point(p) for p in told.false_counterexamples],
        decode_hypothesis(told.target, columns) if told.HasField("target") else None,
    )
    return Report(
        lesson.id,
        decode_enum(pb.LessonState, "LESSON_STATE_", lesson.state),
        decode_cost(lesson.cost, lesson.rules.equivalence_price),
        disclosure if lesson.HasField("disclosure") else None,
        lesson.replay_url,
    )
