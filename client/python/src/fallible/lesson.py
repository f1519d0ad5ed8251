"""A learner's side of a lesson."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar, cast

from google.protobuf.message import Message

from .connection import Connection, Reply, log
from .errors import BadPoint, BudgetExceeded, LessonEnded, NotGranted, Undecided, UnknownValue
from .hypotheses import Hypothesis
from .pipe import Pipe
from .points import Point, Trace, Word, decode_point, decode_trace, encode_point
from .report import Report, decode_cost, decode_report
from .rules import decode_rules
from .traces import TraceTree
from .v1 import teacher_pb2 as pb
from .wire import decode_enum, encode_hypothesis

P = TypeVar("P", bound=Point)
Q = TypeVar("Q", bound=Point)

_ANSWERS: dict[int, bool | None] = {pb.ANSWER_FALSE: False, pb.ANSWER_TRUE: True, pb.ANSWER_UNANSWERED: None}
_BATCH_BYTES = 8 << 20  # half of the largest request that a teacher reads


def _decode_answer(answer: int) -> bool | None:
    if answer not in _ANSWERS:
        raise UnknownValue(f"a value {answer} of Answer")
    return _ANSWERS[answer]


class Lesson(Generic[P]):
    """One learner against one target: a Lesson[str] has assignments, a Lesson[Word] words.

    A learner that is run again on the same lesson, and asks what it asked before, pays
    nothing for it. One thread at a time may use a lesson.
    """

    def __init__(self, connection: Connection | Pipe, lesson: pb.Lesson) -> None:
        self.id = lesson.id
        self.rules = decode_rules(lesson.rules)
        if self.rules.domain == "unknown":
            raise UnknownValue("a kind of domain")
        self.cost = decode_cost(lesson.cost, self.rules.price)
        """What has been charged so far."""
        self._connection = connection
        self._limits = lesson.rules.limits
        self._guesses = 0
        self._answers: dict[Point, bool | None] = {}
        self._has_outputs = self.rules.domain in ("mealy", "moore")
        self._traces = TraceTree(moore=self.rules.domain == "moore")
        self._recalled: dict[Point, Trace] = {}  # kept out of the tree until they are asked for again
        self._verdicts: dict[str, pb.EquivalenceEntry] = {}
        if self.cost.total or self.cost.equivalence:
            self._recall()
        self._unrepeated: set[object] = {*self._answers, *self._recalled, *self._verdicts}

    def ask(self, point: P) -> bool | None:
        """Return the teacher's answer at a point, or None if it keeps silent. A repeat is free."""
        return self.ask_all([point])[0]

    def ask_all(self, points: Iterable[P]) -> list[bool | None]:
        """Ask any number of points. That costs as much as one by one, and is far quicker."""
        if isinstance(points, str):
            raise BadPoint("ask_all takes a list of points; for one point, use ask")
        if self._has_outputs:
            raise NotGranted("the target is a machine with outputs: use trace in place of ask")
        points = list(points)
        encoded = {
            p: m for p, m in zip(points, map(encode_point, points), strict=True) if p not in self._answers
        }
        self._follow(points, new=bool(encoded))
        for batch, reply in self._membership(encoded):
            self._answers.update(zip(batch, map(_decode_answer, reply.answers), strict=True))
        return [self._answers[p] for p in points]

    def trace(self, word: Word) -> Trace:
        """Return a machine's outputs along a word. That costs a reset and a symbol for each letter.

        A prefix of an earlier word is free. So is one of a counterexample, and there the outputs
        are the true ones, whatever the teacher said before.
        """
        return self.trace_all([word])[0]

    def trace_all(self, words: Iterable[Word]) -> list[Trace]:
        """Ask any number of words. One that is a prefix of another among them is free."""
        if not self._has_outputs:
            raise NotGranted("the target has no outputs: use ask in place of trace")
        words = list(words)
        for word in words:
            if not isinstance(word, tuple):
                raise BadPoint(f"{word!r:.80} is no word such as (0, 1)")
        missing = self._traces.missing(words)
        encoded = {word: encode_point(word) for word in missing if word not in self._recalled}
        self._follow(missing, new=bool(encoded))
        for word in missing:
            if word in self._recalled:
                self._traces.add(word, self._recalled[word])
        for batch, reply in self._membership(encoded):
            for word, trace in zip(batch, reply.traces, strict=True):
                self._traces.add(word, decode_trace(trace))
        return [cast(Trace, self._traces.trace(word)) for word in words]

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
        outcome = decode_enum(pb.Outcome, "OUTCOME_", verdict.outcome)
        if outcome in ("yes", "passed"):
            return None
        if outcome == "undecided":
            raise Undecided("the teacher could not decide the equivalence query within its work limit")
        counterexample = decode_point(verdict.counterexample)
        if self._has_outputs:
            self._traces.add(cast(Word, counterexample), decode_trace(verdict.trace), overrule=True)
        return cast(P, counterexample)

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

    def _membership(self, points: dict[Q, pb.Point]) -> Iterator[tuple[list[Q], pb.MembershipResponse]]:
        method = "MQ" if self.rules.membership == "none" else self.rules.membership.upper()
        for batch in self._batches(points):
            request = pb.MembershipRequest(lesson_id=self.id, points=[points[p] for p in batch])
            reply = self._query(method, request, pb.MembershipResponse)
            self.cost = decode_cost(reply.cost, self.rules.price)
            yield batch, reply

    def _batches(self, points: dict[Q, pb.Point]) -> Iterator[list[Q]]:
        batch: list[Q] = []
        used, room = 0, self._limits.word_length if self._has_outputs else _BATCH_BYTES
        for point, message in points.items():
            size = len(message.word.letters) if self._has_outputs else message.ByteSize()
            if batch and (len(batch) == self._limits.batch or used + size > room):
                yield batch
                batch, used = [], 0
            batch.append(point)
            used += size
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
                points = map(decode_point, entry.membership.points)
                if self._has_outputs:
                    self._recalled.update(
                        zip(points, map(decode_trace, entry.membership.traces), strict=True)
                    )
                else:
                    self._answers.update(
                        zip(points, map(_decode_answer, entry.membership.answers), strict=True)
                    )
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _follow(self, queries: Iterable[object], *, new: bool) -> None:
        """Warn, once, before paying for something new while old replies are unused."""
        self._unrepeated.difference_update(queries)
        if new and self._unrepeated:
            log.warning("the learner has left its earlier path in lesson %s, and pays from here on", self.id)
            self._unrepeated.clear()
