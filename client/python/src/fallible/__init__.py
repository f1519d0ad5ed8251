"""Write exact learners against a teacher that may stay silent or lie.

A learner is a function that questions a Lesson with ask and guess. main(learner) gives it a
command line; Teacher and practice run it from code.
"""

from .command import main
from .errors import (
    BadHypothesis,
    BadPoint,
    BadRequest,
    BadTicket,
    BudgetExceeded,
    ChallengeNotFound,
    ContestClosed,
    FallibleError,
    ImproperHypothesis,
    LessonEnded,
    LessonNotFound,
    LimitExceeded,
    NotAllowed,
    NotGranted,
    ProgramFailed,
    QuotaExceeded,
    Refusal,
    TooManyLessons,
    Undecided,
    Unreachable,
)
from .hypotheses import (
    Addressing,
    Automaton,
    Branch,
    Circuit,
    Cnf,
    Conjunction,
    Dnf,
    Hypothesis,
    Prefix,
    evaluate,
)
from .lesson import Lesson
from .local import practice
from .points import AddressPoint, Assignment, DataPoint, Point, Word
from .report import Cost, Disclosure, Report
from .rules import Rules
from .teacher import AlreadyAttempted, Attempt, Challenge, Learner, Teacher, play

__all__ = [
    "AddressPoint",
    "Addressing",
    "AlreadyAttempted",
    "Assignment",
    "Attempt",
    "Automaton",
    "BadHypothesis",
    "BadPoint",
    "BadRequest",
    "BadTicket",
    "Branch",
    "BudgetExceeded",
    "Challenge",
    "ChallengeNotFound",
    "Circuit",
    "Cnf",
    "Conjunction",
    "ContestClosed",
    "Cost",
    "DataPoint",
    "Disclosure",
    "Dnf",
    "FallibleError",
    "Hypothesis",
    "ImproperHypothesis",
    "Learner",
    "Lesson",
    "LessonEnded",
    "LessonNotFound",
    "LimitExceeded",
    "NotAllowed",
    "NotGranted",
    "Point",
    "Prefix",
    "ProgramFailed",
    "QuotaExceeded",
    "Refusal",
    "Report",
    "Rules",
    "Teacher",
    "TooManyLessons",
    "Undecided",
    "Unreachable",
    "Word",
    "evaluate",
    "main",
    "play",
    "practice",
]
