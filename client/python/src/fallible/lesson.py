"""A learner's side of a lesson."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar, cast

from google.protobuf.message import Message

from .connection import Connection, Reply, log
from .errors import BadPoint, BudgetExceeded, LessonEnded, Undecided
from .hypotheses import Hypothesis
from .pipe import Pipe
from .points import Point, decode_point, encode_point
from .report import Report, decode_cost, decode_report
from .rules import decode_rules
from .v1 import teacher_pb2 as pb
from .wire import encode_hypothesis

P = TypeVar("P", bound=Point)

_ANSWERS = {pb.ANSWER_FALSE: False, pb.ANSWER_TRUE: True, pb.ANSWER_UNANSWERED: None}
_BATCH_BYTES = 8 << 20  # half of the largest request that a teacher reads


class Lesson(Generic[P]):
    """One learner against one target: a Lesson[str] has assignments, a Lesson[Word] words.

    A learner that is run again on the same lesson, and asks what it asked before, pays
    nothing for it. One thread at a time may use a lesson.
    """

    def __init__(self, connection: Connection | Pipe, lesson: pb.Lesson) -> None:
        self.id = lesson.id
        self.rules = decode_rules(lesson.rules)
        self.cost = decode_cost(lesson.cost, self.rules.price)
        """What has been charged so far."""
        self._connection = connection
        self._batch = lesson.rules.limits.batch
        self._guesses = 0
        self._answers: dict[Point, bool | None] = {}
        self._verdicts: dict[str, pb.EquivalenceEntry] = {}
        if self.cost.total:
            self._recall()
        self._unrepeated: set[object] = {*self._answers, *self._verdicts}

    def ask(self, point: P) -> bool | None:
        """Return the teacher's answer at a point, or None if it keeps silent. A repeat is free."""
        return self.ask_all([point])[0]

    def ask_all(self, points: Iterable[P]) -> list[bool | None]:
        """Ask any number of points. That costs as much as one by one, and is far quicker."""
        if isinstance(points, str):
            raise BadPoint("ask_all takes a list of points; for one point, use ask")
        points = list(points)
        encoded = {
            p: m for p, m in zip(points, map(encode_point, points), strict=True) if p not in self._answers
        }
        self._follow(points, new=bool(encoded))
        method = "MQ" if self.rules.membership == "none" else self.rules.membership.upper()
        for batch in self._batches(encoded):
            request = pb.MembershipRequest(lesson_id=self.id, points=[encoded[p] for p in batch])
            reply = self._query(method, request, pb.MembershipResponse)
            self._answers.update(zip(batch, map(_ANSWERS.__getitem__, reply.answers), strict=True))
            self.cost = decode_cost(reply.cost, self.rules.price)
        return [self._answers[p] for p in points]

    def guess(self, hypothesis: Hypothesis) -> P | None:
        """Return a counterexample, or None if the hypothesis is accepted, which ends the lesson.

        Test the result with "is None": the empty word is a counterexample too.
        """
        message = encode_hypothesis(hypothesis)
        digest = hashlib.sha256(message.SerializeToString(deterministic=True)).hexdigest()
        request_id = f"{self._guesses + 1}-{digest}"
        verdict: pb.EquivalenceEntry | pb.EQResponse | None = self._verdicts.get(request_id)
        self._follow([request_id], new=verdict is None)
        if verdict is None:
            request = pb.EQRequest(lesson_id=self.id, request_id=request_id, hypothesis=message)
            verdict = self._query("EQ", request, pb.EQResponse)
            self.cost = decode_cost(verdict.cost, self.rules.price)
        self._guesses += 1
        if verdict.outcome in (pb.OUTCOME_YES, pb.OUTCOME_PASSED):
            return None
        if verdict.outcome == pb.OUTCOME_NO:
            return cast(P, decode_point(verdict.counterexample))
        raise Undecided("the teacher could not decide the equivalence query within its work limit")

    def finish(self, conclusion: Hypothesis | None = None) -> Report:
        """End the lesson with a conclusion, or give up. An ended lesson stays as it is.

        Where guesses are granted the conclusion is a last one, and is charged.
        """
        if conclusion is not None and self.rules.equivalence:
            if self.report().state == "open":
                self.guess(conclusion)
            conclusion = None
        message = None if conclusion is None else encode_hypothesis(conclusion)
        request = pb.FinishLessonRequest(lesson_id=self.id, hypothesis=message)
        return decode_report(self._call("FinishLesson", request, pb.FinishLessonResponse).lesson)

    def report(self) -> Report:
        """Return the lesson's state and cost as they are now."""
        request = pb.GetLessonRequest(lesson_id=self.id)
        return decode_report(self._call("GetLesson", request, pb.GetLessonResponse).lesson)

    def _call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        return self._connection.call(f"TeacherService/{method}", request, reply)

    def _query(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        try:
            return self._call(method, request, reply)
        except LessonEnded:
            if self.report().state == "budget spent":
                raise BudgetExceeded(f"the budget of {self.rules.budget} is spent") from None
            raise

    def _batches(self, points: dict[P, pb.Point]) -> Iterator[list[P]]:
        batch: list[P] = []
        size = 0
        for point, message in points.items():
            batch.append(point)
            size += message.ByteSize()
            if len(batch) == self._batch or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _recall(self) -> None:
        """Read the replies that an earlier run paid for."""
        request = pb.GetTranscriptRequest(lesson_id=self.id)
        while True:
            page = self._call("GetTranscript", request, pb.GetTranscriptResponse)
            for entry in page.entries:
                if entry.HasField("equivalence"):
                    self._verdicts[entry.equivalence.request_id] = entry.equivalence
                for point, answer in zip(entry.membership.points, entry.membership.answers, strict=True):
                    self._answers[decode_point(point)] = _ANSWERS[answer]
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _follow(self, queries: Iterable[object], *, new: bool) -> None:
        """Warn, once, before paying for something new while old replies are unused."""
        self._unrepeated.difference_update(queries)
        if new and self._unrepeated:
            log.warning("the learner has left its earlier path in lesson %s, and pays from here on", self.id)
            self._unrepeated.clear()
