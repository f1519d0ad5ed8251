"""All that a learner is told about its lesson."""

from dataclasses import dataclass

from .v1 import teacher_pb2 as pb
from .wire import decode_enum


@dataclass(frozen=True)
class Rules:
    """The public rules. teacher.proto explains each at length."""

    domain: str
    """One of "assignments", "words", "mealy", "moore" and "addresses", or "unknown" in a listing."""
    names: tuple[str, ...]
    """Of the variables, that of variable 1 first."""
    letters: tuple[str, ...]
    """The alphabet of the words, or a machine's inputs."""
    bits: int
    """The length of an address."""
    columns: int
    """Of an addressing class."""

    concept_class: str
    """The class that holds the target, such as "monotone", "boolean" or "dfa"."""
    size: int | None
    """A bound on the target's terms, clauses, leaves or states."""
    width: int | None
    """A bound on the literals in one of its terms or clauses."""
    proper: bool
    """Whether hypotheses must be written as members of the class."""

    membership: str
    """One of "mq" (honest), "imq" (silent at random), "lmq" (omits), "mmq" (lies) and "none"."""
    p: float | None
    """The chance that "imq" or "mmq" leaves a new point unanswered. None if nobody knows."""
    faults: int | None
    """The most points that "lmq" omits or on which "mmq" lies. None if that is secret."""
    region: bool
    """Whether "lmq" answers exactly the points of a secret region."""
    equivalence: bool
    """Whether Lesson.guess is granted."""
    false_counterexamples: int | None
    """The most points that are falsely given as counterexamples. None if that is secret."""
    tested: bool
    """Whether the target is a program, so that a yes means "passed the tests" and is no proof."""
    jobs: int
    """How many points of a batch such a teacher runs at once."""

    budget: int | None
    """The most that the lesson may cost."""
    price: int
    """The cost of one equivalence query. A new point costs 1, as does a reset or a symbol."""

    @property
    def variables(self) -> int:
        """The length of an assignment."""
        return len(self.names)


def decode_rules(r: pb.Rules) -> Rules:
    domain = r.domain
    return Rules(
        domain=domain.WhichOneof("kind") or "unknown",
        names=tuple(domain.assignments.names),
        letters=tuple(domain.words.letters or domain.mealy.letters or domain.moore.letters),
        bits=domain.addresses.bits,
        columns=domain.addresses.columns,
        concept_class=r.concept_class,
        size=r.size_bound or None,
        width=r.width_bound or None,
        proper=r.proper,
        membership=decode_enum(pb.Membership, "MEMBERSHIP_", r.membership),
        p=r.unanswered_probability if r.unanswered_probability >= 0 else None,
        faults=r.fault_bound if r.HasField("fault_bound") else None,
        region=r.region,
        equivalence=r.equivalence,
        false_counterexamples=r.false_counterexample_bound
        if r.HasField("false_counterexample_bound")
        else None,
        tested=r.tested,
        jobs=r.jobs,
        budget=r.budget or None,
        price=r.equivalence_price,
    )
