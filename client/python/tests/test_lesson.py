import threading
from typing import Any

import grpc
import monotone
import pytest
from conftest import Serve

import fallible
from fallible import Dnf, Lesson, Teacher, practice
from fallible.connection import Connection
from fallible.errors import refusal
from fallible.v1 import teacher_pb2 as pb

MONOTONE = ("mdnf:n=16,terms=4,width=3", "--seed", "1")


def test_rules() -> None:
    flags = "--oracle mmq:lies=2 --hide-bounds --max-queries 90 --eq-price 7"
    with practice(*MONOTONE, *flags.split()) as teacher:
        rules = teacher.open().rules
        assert [challenge.rules for challenge in teacher.challenges()] == [rules]
    assert (rules.domain, rules.variables, rules.size, rules.width) == ("assignments", 16, 4, 3)
    assert (rules.membership, rules.faults, rules.false_counterexamples) == ("mmq", None, 0)
    assert (rules.budget, rules.price) == (90, 7)


def test_a_batch_of_any_length_is_answered_in_order_and_repeats_are_free() -> None:
    points = [f"{i:013b}" for i in range(5000)]
    with practice("x2 & x13") as teacher:
        lesson = teacher.open()
        assert lesson.ask_all(points + points) == [p[1] == p[12] == "1" for p in points + points]
        assert lesson.cost == lesson.report().cost == fallible.Cost(5000, 0, 5000)


def test_a_teacher_may_keep_silent_and_lie() -> None:
    with practice("x1 & x6", "--oracle", "mmq:lies=3,silence=0.5,adversary=first") as teacher:
        lesson = teacher.open()
        assert (lesson.rules.membership, lesson.rules.p, lesson.rules.faults) == ("mmq", 0.5, 3)
        answers = lesson.ask_all([f"{i:06b}" for i in range(64)])
        told = lesson.finish().disclosure
    assert told is not None
    assert told.unanswered == answers.count(None) > 0
    assert len(told.lies) == 3


def test_faults_are_disclosed_afterwards() -> None:
    with practice("x1 & x2", "--oracle", "mmq:lies=1,adversary=first") as teacher:
        lesson = teacher.open()
        assert lesson.ask("11") is False
        assert lesson.report().disclosure is None
        assert lesson.finish().disclosure == fallible.Disclosure(0, ["11"], [], None)
    with practice("x1 & x2", "--oracle", "lmq:omissions=1,adversary=first") as teacher:
        assert teacher.open().ask_all(["11", "01"]) == [None, False]


@pytest.mark.parametrize(("term", "state"), [([1, 2], "solved"), ([1], "wrong")])
def test_without_equivalence_the_result_is_handed_in(term: list[int], state: str) -> None:
    with practice("x1 & x2", "--no-equivalence") as teacher:
        assert teacher.play(lambda _: Dnf([term])).state == state
        with pytest.raises(fallible.NotGranted):
            teacher.open().guess(True)


def test_a_returned_hypothesis_is_guessed_unless_it_has_been() -> None:
    def careful(lesson: Lesson[str]) -> Dnf:
        lesson.guess(Dnf([[1]]))
        return Dnf([[1]])

    with practice("x1") as teacher:
        for report in teacher.play(careful), teacher.play(lambda _: Dnf([[1]])):
            assert (report.state, report.cost.equivalence) == ("solved", 1)
        assert teacher.play(lambda _: False).state == "abandoned"


def test_a_spent_budget_is_not_success() -> None:
    with practice(*MONOTONE, "--max-queries", "5") as teacher:
        report = teacher.play(monotone.learn)
        assert (report.solved, report.state, report.cost.total) == (False, "budget spent", 5)
        with pytest.raises(fallible.BudgetExceeded):
            monotone.learn(teacher.open())


def test_exceptions_name_the_cause_and_cost_nothing() -> None:
    with practice("x1 & x2", "--max-lessons", "1") as teacher:
        lesson = teacher.open()
        for point in "011", "0x", [0, 1], (0, 1), (-1,), ("a",), 3, None:
            with pytest.raises(fallible.BadPoint):
                lesson.ask(point)
        with pytest.raises(fallible.BadPoint, match="use ask"):
            lesson.ask_all("01")
        bad: list[Any] = [
            Dnf([[0]]),
            Dnf([[3]]),
            Dnf([[1 << 40]]),
            [[1]],
            "x1",
            1,
            fallible.Automaton([True], []),
        ]
        for hypothesis in bad:
            with pytest.raises(fallible.BadHypothesis):
                lesson.guess(hypothesis)
        with pytest.raises(fallible.TooManyLessons):
            teacher.open()
        with pytest.raises(fallible.ChallengeNotFound, match="other"):
            teacher.open("other")
        with pytest.raises(fallible.LessonNotFound):
            teacher.resume("unknown")
        with pytest.raises(fallible.FallibleError, match="no contest"):
            teacher.play_graded(monotone.learn, "default")
        assert lesson.finish().cost.total == 0
        with pytest.raises(fallible.LessonEnded):
            lesson.ask("00")


def test_a_request_too_large_for_grpc_is_a_limit() -> None:
    with practice("x1") as teacher, pytest.raises(fallible.LimitExceeded):
        teacher.open().ask("0" * (17 << 20))


def test_every_reason_that_a_learner_can_cause_has_its_exception() -> None:
    reasons = {name.removeprefix("ERROR_REASON_") for name in pb.ErrorReason.keys()}  # noqa: SIM118
    plain = {reason for reason in reasons if type(refusal(f"{reason}: why")) is fallible.Refusal}
    retried, not_caused = {"OVERLOADED", "STORAGE_UNAVAILABLE"}, {"UNKNOWN_BASE", "REQUEST_ID_REUSED"}
    assert plain == {"UNSPECIFIED", "INTERNAL"} | retried | not_caused


def test_a_crash_gives_up_a_practice_lesson() -> None:
    def crash(_: Lesson[str]) -> None:
        raise ZeroDivisionError

    with practice("x1", "--max-lessons", "1") as teacher:
        for _ in range(2):
            with pytest.raises(ZeroDivisionError):
                teacher.play(crash)


class LostReply(grpc.RpcError):
    def code(self) -> grpc.StatusCode:
        return grpc.StatusCode.UNAVAILABLE

    def details(self) -> str:
        return "the reply was lost"


def test_lost_replies_are_not_paid_twice(monkeypatch: pytest.MonkeyPatch) -> None:
    with practice(*MONOTONE) as teacher:
        undisturbed = teacher.play(monotone.learn)
    with practice(*MONOTONE, "--max-lessons", "1") as teacher:
        assert isinstance(teacher._connection, Connection)
        channel, sent = teacher._connection._channel, []
        unary_unary = channel.unary_unary

        def lossy(method: str) -> Any:
            def send(request: bytes) -> Any:
                call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = unary_unary(method)
                reply = call(request)
                sent.append(method)
                if len(sent) % 2:
                    raise LostReply
                return reply

            return send

        monkeypatch.setattr(channel, "unary_unary", lossy)
        report = teacher.play(monotone.learn)
    assert (report.state, report.cost) == ("solved", undisturbed.cost)
    assert len(sent) > 2 * report.cost.total


def test_a_learner_rides_out_a_killed_teacher(serve: Serve) -> None:
    daemon = serve("x1 & x2 | x3")
    with Teacher(daemon.address, patience=60) as teacher:
        lesson = teacher.open()
        assert lesson.ask("110")
        daemon.kill()
        restart = threading.Timer(0.5, daemon.start)
        restart.start()
        assert lesson.guess(Dnf([[1, 2], [3]])) is None
        restart.join()
        assert lesson.report().cost == fallible.Cost(1, 1, 2)


def test_a_teacher_that_is_gone_is_named(serve: Serve) -> None:
    daemon = serve("x1")
    daemon.kill()
    with (
        Teacher(daemon.address, patience=0.1) as teacher,
        pytest.raises(fallible.Unreachable, match=daemon.address),
    ):
        teacher.open()


def test_a_resumed_learner_replays_free_or_is_warned(caplog: pytest.LogCaptureFixture) -> None:
    def first_round(lesson: Lesson[str]) -> None:
        point = lesson.guess(Dnf())
        assert point
        lesson.ask(point.replace("1", "0", 1))

    with practice(*MONOTONE) as teacher:
        undisturbed = teacher.play(monotone.learn)
    with practice(*MONOTONE) as teacher:
        first_round(lesson := teacher.open())
        report = fallible.play(monotone.learn, teacher.resume(lesson.id))
        assert (report.state, report.cost) == ("solved", undisturbed.cost)
        assert not caplog.records

        first_round(lesson := teacher.open())
        teacher.resume(lesson.id).guess(True)
        assert "left its earlier path" in caplog.text
