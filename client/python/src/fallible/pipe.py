"""The one lesson of a script that "fallible run --exec" or a grader has started.

The protocol's messages then travel as lines of standard input and output. Whatever the script
itself prints goes to standard error.
"""

import base64
import functools
import json
import os
import sys
from typing import cast

from google.protobuf.message import Message

from .connection import Reply
from .errors import FallibleError, LessonEnded, TooManyLessons, Unreachable, refusal
from .v1 import teacher_pb2 as pb


class Pipe:
    """Stands in for a Connection. The other end hangs up when the lesson ends, so the state is kept here."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        try:
            rules = pb.Rules.FromString(base64.b64decode(json.loads(self._receive())["message"]))
        except (ValueError, KeyError, TypeError):
            raise FallibleError("FALLIBLE_EXEC is set, but the first line of input has no rules") from None
        self._lesson = pb.Lesson(id="exec", rules=rules, state=pb.LESSON_STATE_OPEN)
        self._opened = self._over = False

    def close(self) -> None:
        """Do nothing: the pipe lasts as long as the process."""

    def call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        """Call a method such as "TeacherService/MQ"."""
        return cast(Reply, self._answer(method.removeprefix("TeacherService/"), request, reply))

    def _answer(self, method: str, request: Message, reply: type[Message]) -> Message:
        match method:
            case "ListChallenges":
                challenges = [pb.Challenge(name="default", rules=self._lesson.rules)]
                return pb.ListChallengesResponse(challenges=challenges)
            case "OpenLesson" if self._opened:
                raise TooManyLessons(
                    "under --exec a script plays one lesson, and is started anew for the next"
                )
            case "OpenLesson":
                self._opened = True
                return pb.OpenLessonResponse(lesson=self._lesson)
            case "GetLesson":
                return pb.GetLessonResponse(lesson=self._lesson)
            case "FinishLesson":
                assert isinstance(request, pb.FinishLessonRequest)
                self._finish(request)
                return pb.FinishLessonResponse(lesson=self._lesson)
            case _:
                answer = reply.FromString(self._exchange(method, request))
                assert isinstance(answer, pb.MembershipResponse | pb.EQResponse)
                self._lesson.cost.CopyFrom(answer.cost)
                if isinstance(answer, pb.EQResponse) and answer.outcome == pb.OUTCOME_YES:
                    self._end(pb.LESSON_STATE_TESTED if self._lesson.rules.tested else pb.LESSON_STATE_SOLVED)
                return answer

    def _finish(self, request: pb.FinishLessonRequest) -> None:
        if not self._over:
            self._exchange("FinishLesson", request)
            # A conclusion is judged only once the script has ended.
            self._end(pb.LESSON_STATE_OPEN if request.HasField("hypothesis") else pb.LESSON_STATE_ABANDONED)

    def _end(self, state: pb.LessonState) -> None:
        self._lesson.state, self._over = state, True

    def _exchange(self, method: str, request: Message) -> bytes:
        if self._over:
            raise LessonEnded("the lesson has ended")
        self._output.write(b"@ %s %s\n" % (method.encode(), base64.b64encode(request.SerializeToString())))
        self._output.flush()
        line = self._receive()
        if line.startswith("refused "):
            raise refusal(line.removeprefix("refused "))
        return base64.b64decode(line)

    def _receive(self) -> str:
        line = sys.stdin.buffer.readline()
        if not line:
            raise Unreachable("the program that started this script has ended the lesson")
        return line.decode().strip()


@functools.cache
def pipe() -> Pipe | None:
    """Return the pipe if the script was started with one. Its own children do not inherit it."""
    return Pipe() if os.environ.pop("FALLIBLE_EXEC", "") else None
