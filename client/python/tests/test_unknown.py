"""A teacher of a later version may send what this package does not know. It must not guess."""

from collections.abc import Callable
from typing import Any, cast

import pytest
from google.protobuf.message import Message

from fallible import Lesson, UnknownValue
from fallible.connection import Connection
from fallible.v1 import teacher_pb2 as pb

LATER: Any = 99
LATER_FIELD = b"\x9a\x06\x00"  # field 99, holding an empty message


class Canned:
    """A connection that has one reply to every call."""

    def __init__(self, reply: Message) -> None:
        self._reply = reply

    def call(self, *_: object) -> Message:
        return self._reply


def info(**fields: Any) -> pb.Lesson:
    domain = fields.pop("domain", pb.Domain(assignments=pb.Assignments(names=["x"])))
    rules = pb.Rules(domain=domain, membership=fields.pop("membership", pb.MEMBERSHIP_MQ))
    return pb.Lesson(rules=rules, **{"state": pb.LESSON_STATE_OPEN, **fields})


def disclosing(target: pb.Hypothesis) -> pb.GetLessonResponse:
    return pb.GetLessonResponse(lesson=info(disclosure=pb.Disclosure(target=target)))


@pytest.mark.parametrize(
    ("lesson", "what"),
    [(info(domain=pb.Domain.FromString(LATER_FIELD)), "domain"), (info(membership=LATER), "Membership")],
)
def test_unknown_rules_stop_a_lesson_before_it_costs(lesson: pb.Lesson, what: str) -> None:
    with pytest.raises(UnknownValue, match=what):
        Lesson(cast(Connection, None), lesson)


@pytest.mark.parametrize(
    ("call", "reply", "what"),
    [
        (lambda lesson: lesson.ask("0"), pb.MembershipResponse(answers=[LATER]), "Answer"),
        (lambda lesson: lesson.guess(True), pb.EQResponse(outcome=LATER), "Outcome"),
        (
            lambda lesson: lesson.guess(True),
            pb.EQResponse(outcome=pb.OUTCOME_NO, counterexample=pb.Point.FromString(LATER_FIELD)),
            "point",
        ),
        (Lesson.report, pb.GetLessonResponse(lesson=info(state=LATER)), "LessonState"),
        (Lesson.report, disclosing(pb.Hypothesis.FromString(LATER_FIELD)), "form"),
        (
            Lesson.report,
            disclosing(pb.Hypothesis(tree=pb.Tree(nodes=[pb.Node.FromString(LATER_FIELD)]))),
            "node",
        ),
        (
            Lesson.report,
            disclosing(pb.Hypothesis(circuit=pb.Circuit(gates=[pb.Gate(operator=LATER)]))),
            "gate",
        ),
    ],
)
def test_an_unknown_value_is_an_error(
    call: Callable[[Lesson[str]], object], reply: Message, what: str
) -> None:
    with pytest.raises(UnknownValue, match=f"{what}.*upgrade"):
        call(Lesson(cast(Connection, Canned(reply)), info()))
