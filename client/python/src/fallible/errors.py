"""What can go wrong. A call that the teacher refuses changes nothing and costs nothing."""


class FallibleError(Exception):
    """The base of every exception of this package."""


class Unreachable(FallibleError):
    """No teacher replied, even after retries."""


class Undecided(FallibleError):
    """An equivalence query was past the teacher's work limit. It is charged, and the lesson goes on."""


class UnknownValue(FallibleError):
    """The teacher speaks a later version of the protocol, and sent what this package cannot read."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"the teacher sent {what} that this version of the package does not know: upgrade it"
        )


class Refusal(FallibleError):
    """A call was refused. Each subclass is one ErrorReason of teacher.proto."""


class BadRequest(Refusal):
    """A setting is missing or out of range."""


class BadPoint(Refusal):
    """A point is not in the lesson's domain."""


class BadHypothesis(Refusal):
    """A hypothesis is malformed, or is no function on the lesson's domain."""


class ImproperHypothesis(Refusal):
    """The rules demand a hypothesis that is written as a member of the class."""


class LimitExceeded(Refusal):
    """A word or hypothesis is too large."""


class ChallengeNotFound(Refusal):
    """There is no such challenge."""


class LessonNotFound(Refusal):
    """There is no such lesson, or it is another team's."""


class NotGranted(Refusal):
    """The rules do not grant this kind of query."""


class LessonEnded(Refusal):
    """The lesson is over."""


class BudgetExceeded(Refusal):
    """The query would cost more than is left."""


class TooManyLessons(Refusal):
    """Too many lessons are open."""


class BadTicket(Refusal):
    """The ticket is missing, damaged, unknown or revoked."""


class NotAllowed(Refusal):
    """The ticket does not allow this call."""


class QuotaExceeded(Refusal):
    """The team's attempts or stored queries are used up."""


class ContestClosed(Refusal):
    """The contest has not started, or is over."""


class ProgramFailed(Refusal):
    """The program that is the target cannot be tested. Only the teacher's operator can mend that."""


def refusal(message: str) -> Refusal:
    """Return the exception for a status message, which starts as "BAD_POINT: " does."""
    reason, _, explanation = message.partition(": ")
    for kind in Refusal.__subclasses__():
        if kind.__name__.upper() == reason.replace("_", ""):
            return kind(explanation)
    return Refusal(message)
