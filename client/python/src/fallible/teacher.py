"""A teacher, and the playing of whole lessons and graded attempts."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .connection import Connection, log
from .errors import BudgetExceeded, ChallengeNotFound, FallibleError, LessonEnded, Undecided, Unreachable
from .hypotheses import Hypothesis
from .lesson import Lesson
from .pipe import Pipe, pipe
from .report import Report
from .rules import Rules, decode_rules
from .ticket import Ticket
from .v1 import contest_pb2 as contest
from .v1 import teacher_pb2 as pb

Learner = Callable[[Lesson[Any]], Hypothesis | None]
"""A function that questions a lesson. If it returns a hypothesis, that is handed in or guessed."""


@dataclass(frozen=True)
class Challenge:
    """A recipe for lessons."""

    name: str
    description: str
    rules: Rules


@dataclass(frozen=True)
class Attempt:
    """A graded attempt that has been played."""

    number: int
    reports: list[Report]
    points: float
    attempts_left: int


class AlreadyAttempted(FallibleError):
    """A further attempt would replace the points of the last, and was not asked for."""


class Teacher:
    """A connection to a teacher, to be used in a with statement.

    The ticket defaults to the file that FALLIBLE_TICKET names, and "none" means no ticket. The
    server defaults to the ticket's address, or else to 127.0.0.1:7400. While a teacher is busy
    or restarting, calls are repeated for patience seconds. A repeat is never charged.

    Under --exec all that is set aside, and the teacher has the one lesson that is being played.
    """

    def __init__(
        self,
        server: str | None = None,
        ticket: str | os.PathLike[str] | None = None,
        *,
        patience: float = 300,
    ) -> None:
        self._connection: Connection | Pipe
        if piped := pipe():
            self.address, self._connection = "", piped
            return
        path = ticket or os.environ.get("FALLIBLE_TICKET")
        admission = Ticket.read(path) if path and path != "none" else None
        usual = admission.address if admission else "127.0.0.1:7400"
        self.address = server or usual
        if ":" not in self.address:  # a bare host keeps the port
            self.address += ":" + usual.rpartition(":")[2]
        self._connection = Connection(self.address, admission, patience)

    def __enter__(self) -> "Teacher":
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def challenges(self) -> list[Challenge]:
        """Return the challenges on offer."""
        request = pb.ListChallengesRequest()
        reply = self._connection.call("TeacherService/ListChallenges", request, pb.ListChallengesResponse)
        return [Challenge(c.name, c.description, decode_rules(c.rules)) for c in reply.challenges]

    def open(self, challenge: str = "") -> Lesson[Any]:
        """Open a lesson, which is never graded. The name may be left out if there is one challenge."""
        request = pb.OpenLessonRequest(challenge=challenge, request_id=secrets.token_hex(16))
        reply = self._connection.call("TeacherService/OpenLesson", request, pb.OpenLessonResponse)
        return Lesson(self._connection, reply.lesson)

    def resume(self, lesson_id: str) -> Lesson[Any]:
        """Return a lesson that was opened before, for a learner that starts afresh."""
        request = pb.GetLessonRequest(lesson_id=lesson_id)
        reply = self._connection.call("TeacherService/GetLesson", request, pb.GetLessonResponse)
        return Lesson(self._connection, reply.lesson)

    def play(self, learner: Learner, challenge: str = "") -> Report:
        """Play a new lesson, which is never graded. If the learner crashes, the lesson is given up."""
        lesson = self.open(challenge)
        try:
            return play(learner, lesson)
        except Unreachable:
            raise
        except BaseException:
            if not pipe():  # whoever started the script decides what becomes of the lesson
                with suppress(FallibleError):
                    lesson.finish()
            raise

    def play_graded(self, learner: Learner, challenge: str, *, another: bool = False) -> Attempt:
        """Play the open graded attempt, or else start the first one.

        A later one uses up an attempt, and may count even if it is worse, so it starts only if
        another is set. If the learner crashes, the attempt stays open for the next call.
        """
        if pipe():
            return Attempt(1, [self.play(learner)], 0, 0)
        progress = self._progress(challenge)
        number = next((a.number for a in progress.attempts if a.open and not a.voided), 0)
        if not number:
            if progress.attempts_left and not another and not all(a.voided for a in progress.attempts):
                points = f"your {progress.points:.1f} points"
                effect = (
                    f"count if it beats {points}"
                    if progress.best_counts
                    else f"replace {points}, even if it is worse"
                )
                raise AlreadyAttempted(
                    f"another attempt at {challenge} would {effect}; attempts left: {progress.attempts_left}"
                )
            number = len(progress.attempts) + 1
        request = contest.StartAttemptRequest(challenge=challenge, number=number)
        reply = self._connection.call("ContestService/StartAttempt", request, contest.StartAttemptResponse)
        reports = []
        for graded in reply.attempt.lessons:
            lesson = self.resume(graded.lesson_id)
            reports.append(play(learner, lesson) if graded.state == pb.LESSON_STATE_OPEN else lesson.report())
        progress = self._progress(challenge)
        return Attempt(number, reports, progress.attempts[number - 1].points, progress.attempts_left)

    def _progress(self, challenge: str) -> contest.Progress:
        reply = self._connection.call(
            "ContestService/GetTeam", contest.GetTeamRequest(), contest.GetTeamResponse
        )
        graded = {progress.challenge: progress for progress in reply.team.progress}
        if challenge not in graded:
            mistake = f"{challenge!r} is none of" if challenge else "name one of"
            raise ChallengeNotFound(f"{mistake} the graded challenges: {', '.join(graded)}")
        return graded[challenge]


def play(learner: Learner, lesson: Lesson[Any]) -> Report:
    """Run a learner and end its lesson. An exception that is the learner's fault leaves it open."""
    try:
        return lesson.finish(learner(lesson))
    except (BudgetExceeded, LessonEnded, Undecided) as error:
        log.warning("%s", error)
    return lesson.finish()
