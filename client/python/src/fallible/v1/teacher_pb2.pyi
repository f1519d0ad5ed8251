from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ErrorReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ERROR_REASON_UNSPECIFIED: _ClassVar[ErrorReason]
    ERROR_REASON_BAD_REQUEST: _ClassVar[ErrorReason]
    ERROR_REASON_BAD_POINT: _ClassVar[ErrorReason]
    ERROR_REASON_BAD_HYPOTHESIS: _ClassVar[ErrorReason]
    ERROR_REASON_IMPROPER_HYPOTHESIS: _ClassVar[ErrorReason]
    ERROR_REASON_LIMIT_EXCEEDED: _ClassVar[ErrorReason]
    ERROR_REASON_CHALLENGE_NOT_FOUND: _ClassVar[ErrorReason]
    ERROR_REASON_LESSON_NOT_FOUND: _ClassVar[ErrorReason]
    ERROR_REASON_NOT_GRANTED: _ClassVar[ErrorReason]
    ERROR_REASON_LESSON_ENDED: _ClassVar[ErrorReason]
    ERROR_REASON_BUDGET_EXCEEDED: _ClassVar[ErrorReason]
    ERROR_REASON_UNKNOWN_BASE: _ClassVar[ErrorReason]
    ERROR_REASON_REQUEST_ID_REUSED: _ClassVar[ErrorReason]
    ERROR_REASON_TOO_MANY_LESSONS: _ClassVar[ErrorReason]
    ERROR_REASON_OVERLOADED: _ClassVar[ErrorReason]
    ERROR_REASON_STORAGE_UNAVAILABLE: _ClassVar[ErrorReason]
    ERROR_REASON_BAD_TICKET: _ClassVar[ErrorReason]
    ERROR_REASON_NOT_ALLOWED: _ClassVar[ErrorReason]
    ERROR_REASON_QUOTA_EXCEEDED: _ClassVar[ErrorReason]
    ERROR_REASON_CONTEST_CLOSED: _ClassVar[ErrorReason]
    ERROR_REASON_INTERNAL: _ClassVar[ErrorReason]
    ERROR_REASON_PROGRAM_FAILED: _ClassVar[ErrorReason]

class LessonState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LESSON_STATE_UNSPECIFIED: _ClassVar[LessonState]
    LESSON_STATE_OPEN: _ClassVar[LessonState]
    LESSON_STATE_SOLVED: _ClassVar[LessonState]
    LESSON_STATE_ABANDONED: _ClassVar[LessonState]
    LESSON_STATE_WRONG: _ClassVar[LessonState]
    LESSON_STATE_UNDECIDED: _ClassVar[LessonState]
    LESSON_STATE_BUDGET_SPENT: _ClassVar[LessonState]
    LESSON_STATE_EXPIRED: _ClassVar[LessonState]
    LESSON_STATE_TESTED: _ClassVar[LessonState]

class Membership(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MEMBERSHIP_UNSPECIFIED: _ClassVar[Membership]
    MEMBERSHIP_NONE: _ClassVar[Membership]
    MEMBERSHIP_MQ: _ClassVar[Membership]
    MEMBERSHIP_IMQ: _ClassVar[Membership]
    MEMBERSHIP_LMQ: _ClassVar[Membership]
    MEMBERSHIP_MMQ: _ClassVar[Membership]

class Answer(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ANSWER_UNSPECIFIED: _ClassVar[Answer]
    ANSWER_FALSE: _ClassVar[Answer]
    ANSWER_TRUE: _ClassVar[Answer]
    ANSWER_UNANSWERED: _ClassVar[Answer]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_YES: _ClassVar[Outcome]
    OUTCOME_NO: _ClassVar[Outcome]
    OUTCOME_UNDECIDED: _ClassVar[Outcome]
    OUTCOME_PASSED: _ClassVar[Outcome]

class Operator(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OPERATOR_UNSPECIFIED: _ClassVar[Operator]
    OPERATOR_VARIABLE: _ClassVar[Operator]
    OPERATOR_AND: _ClassVar[Operator]
    OPERATOR_OR: _ClassVar[Operator]
    OPERATOR_XOR: _ClassVar[Operator]
ERROR_REASON_UNSPECIFIED: ErrorReason
ERROR_REASON_BAD_REQUEST: ErrorReason
ERROR_REASON_BAD_POINT: ErrorReason
ERROR_REASON_BAD_HYPOTHESIS: ErrorReason
ERROR_REASON_IMPROPER_HYPOTHESIS: ErrorReason
ERROR_REASON_LIMIT_EXCEEDED: ErrorReason
ERROR_REASON_CHALLENGE_NOT_FOUND: ErrorReason
ERROR_REASON_LESSON_NOT_FOUND: ErrorReason
ERROR_REASON_NOT_GRANTED: ErrorReason
ERROR_REASON_LESSON_ENDED: ErrorReason
ERROR_REASON_BUDGET_EXCEEDED: ErrorReason
ERROR_REASON_UNKNOWN_BASE: ErrorReason
ERROR_REASON_REQUEST_ID_REUSED: ErrorReason
ERROR_REASON_TOO_MANY_LESSONS: ErrorReason
ERROR_REASON_OVERLOADED: ErrorReason
ERROR_REASON_STORAGE_UNAVAILABLE: ErrorReason
ERROR_REASON_BAD_TICKET: ErrorReason
ERROR_REASON_NOT_ALLOWED: ErrorReason
ERROR_REASON_QUOTA_EXCEEDED: ErrorReason
ERROR_REASON_CONTEST_CLOSED: ErrorReason
ERROR_REASON_INTERNAL: ErrorReason
ERROR_REASON_PROGRAM_FAILED: ErrorReason
LESSON_STATE_UNSPECIFIED: LessonState
LESSON_STATE_OPEN: LessonState
LESSON_STATE_SOLVED: LessonState
LESSON_STATE_ABANDONED: LessonState
LESSON_STATE_WRONG: LessonState
LESSON_STATE_UNDECIDED: LessonState
LESSON_STATE_BUDGET_SPENT: LessonState
LESSON_STATE_EXPIRED: LessonState
LESSON_STATE_TESTED: LessonState
MEMBERSHIP_UNSPECIFIED: Membership
MEMBERSHIP_NONE: Membership
MEMBERSHIP_MQ: Membership
MEMBERSHIP_IMQ: Membership
MEMBERSHIP_LMQ: Membership
MEMBERSHIP_MMQ: Membership
ANSWER_UNSPECIFIED: Answer
ANSWER_FALSE: Answer
ANSWER_TRUE: Answer
ANSWER_UNANSWERED: Answer
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_YES: Outcome
OUTCOME_NO: Outcome
OUTCOME_UNDECIDED: Outcome
OUTCOME_PASSED: Outcome
OPERATOR_UNSPECIFIED: Operator
OPERATOR_VARIABLE: Operator
OPERATOR_AND: Operator
OPERATOR_OR: Operator
OPERATOR_XOR: Operator

class ListChallengesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListChallengesResponse(_message.Message):
    __slots__ = ("challenges",)
    CHALLENGES_FIELD_NUMBER: _ClassVar[int]
    challenges: _containers.RepeatedCompositeFieldContainer[Challenge]
    def __init__(self, challenges: _Optional[_Iterable[_Union[Challenge, _Mapping]]] = ...) -> None: ...

class Challenge(_message.Message):
    __slots__ = ("name", "description", "rules")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    rules: Rules
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ...) -> None: ...

class OpenLessonRequest(_message.Message):
    __slots__ = ("challenge", "request_id")
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    challenge: str
    request_id: str
    def __init__(self, challenge: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class OpenLessonResponse(_message.Message):
    __slots__ = ("lesson",)
    LESSON_FIELD_NUMBER: _ClassVar[int]
    lesson: Lesson
    def __init__(self, lesson: _Optional[_Union[Lesson, _Mapping]] = ...) -> None: ...

class GetLessonRequest(_message.Message):
    __slots__ = ("lesson_id",)
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    def __init__(self, lesson_id: _Optional[str] = ...) -> None: ...

class GetLessonResponse(_message.Message):
    __slots__ = ("lesson",)
    LESSON_FIELD_NUMBER: _ClassVar[int]
    lesson: Lesson
    def __init__(self, lesson: _Optional[_Union[Lesson, _Mapping]] = ...) -> None: ...

class FinishLessonRequest(_message.Message):
    __slots__ = ("lesson_id", "hypothesis")
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    hypothesis: Hypothesis
    def __init__(self, lesson_id: _Optional[str] = ..., hypothesis: _Optional[_Union[Hypothesis, _Mapping]] = ...) -> None: ...

class FinishLessonResponse(_message.Message):
    __slots__ = ("lesson",)
    LESSON_FIELD_NUMBER: _ClassVar[int]
    lesson: Lesson
    def __init__(self, lesson: _Optional[_Union[Lesson, _Mapping]] = ...) -> None: ...

class Lesson(_message.Message):
    __slots__ = ("id", "challenge", "rules", "state", "cost", "open_time", "expire_time", "disclosure", "graded", "replay_url", "testing")
    ID_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    OPEN_TIME_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    DISCLOSURE_FIELD_NUMBER: _ClassVar[int]
    GRADED_FIELD_NUMBER: _ClassVar[int]
    REPLAY_URL_FIELD_NUMBER: _ClassVar[int]
    TESTING_FIELD_NUMBER: _ClassVar[int]
    id: str
    challenge: str
    rules: Rules
    state: LessonState
    cost: Cost
    open_time: _timestamp_pb2.Timestamp
    expire_time: _timestamp_pb2.Timestamp
    disclosure: Disclosure
    graded: bool
    replay_url: str
    testing: Testing
    def __init__(self, id: _Optional[str] = ..., challenge: _Optional[str] = ..., rules: _Optional[_Union[Rules, _Mapping]] = ..., state: _Optional[_Union[LessonState, str]] = ..., cost: _Optional[_Union[Cost, _Mapping]] = ..., open_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., disclosure: _Optional[_Union[Disclosure, _Mapping]] = ..., graded: bool = ..., replay_url: _Optional[str] = ..., testing: _Optional[_Union[Testing, _Mapping]] = ...) -> None: ...

class Testing(_message.Message):
    __slots__ = ("runs", "tests", "unanswered", "findings", "cost_to_result")
    RUNS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    COST_TO_RESULT_FIELD_NUMBER: _ClassVar[int]
    runs: int
    tests: int
    unanswered: int
    findings: Findings
    cost_to_result: Cost
    def __init__(self, runs: _Optional[int] = ..., tests: _Optional[int] = ..., unanswered: _Optional[int] = ..., findings: _Optional[_Union[Findings, _Mapping]] = ..., cost_to_result: _Optional[_Union[Cost, _Mapping]] = ...) -> None: ...

class Findings(_message.Message):
    __slots__ = ("risk", "rules_out", "flakiness", "silent")
    RISK_FIELD_NUMBER: _ClassVar[int]
    RULES_OUT_FIELD_NUMBER: _ClassVar[int]
    FLAKINESS_FIELD_NUMBER: _ClassVar[int]
    SILENT_FIELD_NUMBER: _ClassVar[int]
    risk: float
    rules_out: _containers.RepeatedScalarFieldContainer[str]
    flakiness: _containers.RepeatedCompositeFieldContainer[Flake]
    silent: Hypothesis
    def __init__(self, risk: _Optional[float] = ..., rules_out: _Optional[_Iterable[str]] = ..., flakiness: _Optional[_Iterable[_Union[Flake, _Mapping]]] = ..., silent: _Optional[_Union[Hypothesis, _Mapping]] = ...) -> None: ...

class Flake(_message.Message):
    __slots__ = ("kind", "seen", "of")
    KIND_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    OF_FIELD_NUMBER: _ClassVar[int]
    kind: str
    seen: int
    of: int
    def __init__(self, kind: _Optional[str] = ..., seen: _Optional[int] = ..., of: _Optional[int] = ...) -> None: ...

class Cost(_message.Message):
    __slots__ = ("membership", "equivalence", "resets", "symbols")
    MEMBERSHIP_FIELD_NUMBER: _ClassVar[int]
    EQUIVALENCE_FIELD_NUMBER: _ClassVar[int]
    RESETS_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    membership: int
    equivalence: int
    resets: int
    symbols: int
    def __init__(self, membership: _Optional[int] = ..., equivalence: _Optional[int] = ..., resets: _Optional[int] = ..., symbols: _Optional[int] = ...) -> None: ...

class Disclosure(_message.Message):
    __slots__ = ("unanswered", "lies", "false_counterexamples", "target", "omissions")
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    LIES_FIELD_NUMBER: _ClassVar[int]
    FALSE_COUNTEREXAMPLES_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    OMISSIONS_FIELD_NUMBER: _ClassVar[int]
    unanswered: int
    lies: _containers.RepeatedCompositeFieldContainer[Point]
    false_counterexamples: _containers.RepeatedCompositeFieldContainer[Point]
    target: Hypothesis
    omissions: Omissions
    def __init__(self, unanswered: _Optional[int] = ..., lies: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., false_counterexamples: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., target: _Optional[_Union[Hypothesis, _Mapping]] = ..., omissions: _Optional[_Union[Omissions, _Mapping]] = ...) -> None: ...

class Omissions(_message.Message):
    __slots__ = ("true_points", "false_points")
    TRUE_POINTS_FIELD_NUMBER: _ClassVar[int]
    FALSE_POINTS_FIELD_NUMBER: _ClassVar[int]
    true_points: _containers.RepeatedCompositeFieldContainer[Point]
    false_points: _containers.RepeatedCompositeFieldContainer[Point]
    def __init__(self, true_points: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., false_points: _Optional[_Iterable[_Union[Point, _Mapping]]] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ("domain", "concept_class", "size_bound", "width_bound", "membership", "unanswered_probability", "fault_bound", "region", "equivalence", "false_counterexample_bound", "proper", "budget", "equivalence_price", "limits", "tested", "jobs", "output")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    CONCEPT_CLASS_FIELD_NUMBER: _ClassVar[int]
    SIZE_BOUND_FIELD_NUMBER: _ClassVar[int]
    WIDTH_BOUND_FIELD_NUMBER: _ClassVar[int]
    MEMBERSHIP_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    FAULT_BOUND_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    EQUIVALENCE_FIELD_NUMBER: _ClassVar[int]
    FALSE_COUNTEREXAMPLE_BOUND_FIELD_NUMBER: _ClassVar[int]
    PROPER_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    EQUIVALENCE_PRICE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    TESTED_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    domain: Domain
    concept_class: str
    size_bound: int
    width_bound: int
    membership: Membership
    unanswered_probability: float
    fault_bound: int
    region: bool
    equivalence: bool
    false_counterexample_bound: int
    proper: bool
    budget: int
    equivalence_price: int
    limits: Limits
    tested: bool
    jobs: int
    output: str
    def __init__(self, domain: _Optional[_Union[Domain, _Mapping]] = ..., concept_class: _Optional[str] = ..., size_bound: _Optional[int] = ..., width_bound: _Optional[int] = ..., membership: _Optional[_Union[Membership, str]] = ..., unanswered_probability: _Optional[float] = ..., fault_bound: _Optional[int] = ..., region: bool = ..., equivalence: bool = ..., false_counterexample_bound: _Optional[int] = ..., proper: bool = ..., budget: _Optional[int] = ..., equivalence_price: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., tested: bool = ..., jobs: _Optional[int] = ..., output: _Optional[str] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("batch", "word_length", "hypothesis_size", "hypothesis_depth")
    BATCH_FIELD_NUMBER: _ClassVar[int]
    WORD_LENGTH_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_SIZE_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_DEPTH_FIELD_NUMBER: _ClassVar[int]
    batch: int
    word_length: int
    hypothesis_size: int
    hypothesis_depth: int
    def __init__(self, batch: _Optional[int] = ..., word_length: _Optional[int] = ..., hypothesis_size: _Optional[int] = ..., hypothesis_depth: _Optional[int] = ...) -> None: ...

class Domain(_message.Message):
    __slots__ = ("assignments", "words", "addresses", "mealy", "moore")
    ASSIGNMENTS_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    ADDRESSES_FIELD_NUMBER: _ClassVar[int]
    MEALY_FIELD_NUMBER: _ClassVar[int]
    MOORE_FIELD_NUMBER: _ClassVar[int]
    assignments: Assignments
    words: Words
    addresses: Addresses
    mealy: Words
    moore: Words
    def __init__(self, assignments: _Optional[_Union[Assignments, _Mapping]] = ..., words: _Optional[_Union[Words, _Mapping]] = ..., addresses: _Optional[_Union[Addresses, _Mapping]] = ..., mealy: _Optional[_Union[Words, _Mapping]] = ..., moore: _Optional[_Union[Words, _Mapping]] = ...) -> None: ...

class Assignments(_message.Message):
    __slots__ = ("names",)
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...

class Words(_message.Message):
    __slots__ = ("letters",)
    LETTERS_FIELD_NUMBER: _ClassVar[int]
    letters: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, letters: _Optional[_Iterable[str]] = ...) -> None: ...

class Addresses(_message.Message):
    __slots__ = ("bits", "columns")
    BITS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    bits: int
    columns: int
    def __init__(self, bits: _Optional[int] = ..., columns: _Optional[int] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ("assignment", "word", "address", "data")
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    word: Word
    address: AddressPoint
    data: DataPoint
    def __init__(self, assignment: _Optional[str] = ..., word: _Optional[_Union[Word, _Mapping]] = ..., address: _Optional[_Union[AddressPoint, _Mapping]] = ..., data: _Optional[_Union[DataPoint, _Mapping]] = ...) -> None: ...

class Word(_message.Message):
    __slots__ = ("letters",)
    LETTERS_FIELD_NUMBER: _ClassVar[int]
    letters: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, letters: _Optional[_Iterable[int]] = ...) -> None: ...

class AddressPoint(_message.Message):
    __slots__ = ("bit", "column")
    BIT_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    bit: int
    column: int
    def __init__(self, bit: _Optional[int] = ..., column: _Optional[int] = ...) -> None: ...

class DataPoint(_message.Message):
    __slots__ = ("address", "column")
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    address: str
    column: int
    def __init__(self, address: _Optional[str] = ..., column: _Optional[int] = ...) -> None: ...

class MembershipRequest(_message.Message):
    __slots__ = ("lesson_id", "points")
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    points: _containers.RepeatedCompositeFieldContainer[Point]
    def __init__(self, lesson_id: _Optional[str] = ..., points: _Optional[_Iterable[_Union[Point, _Mapping]]] = ...) -> None: ...

class MembershipResponse(_message.Message):
    __slots__ = ("answers", "cost", "traces")
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    TRACES_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedScalarFieldContainer[Answer]
    cost: Cost
    traces: _containers.RepeatedCompositeFieldContainer[Trace]
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, str]]] = ..., cost: _Optional[_Union[Cost, _Mapping]] = ..., traces: _Optional[_Iterable[_Union[Trace, _Mapping]]] = ...) -> None: ...

class Trace(_message.Message):
    __slots__ = ("outputs", "unanswered")
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_FIELD_NUMBER: _ClassVar[int]
    outputs: _containers.RepeatedScalarFieldContainer[str]
    unanswered: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, outputs: _Optional[_Iterable[str]] = ..., unanswered: _Optional[_Iterable[int]] = ...) -> None: ...

class EQRequest(_message.Message):
    __slots__ = ("lesson_id", "request_id", "hypothesis", "amendment")
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_FIELD_NUMBER: _ClassVar[int]
    AMENDMENT_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    request_id: str
    hypothesis: Hypothesis
    amendment: Amendment
    def __init__(self, lesson_id: _Optional[str] = ..., request_id: _Optional[str] = ..., hypothesis: _Optional[_Union[Hypothesis, _Mapping]] = ..., amendment: _Optional[_Union[Amendment, _Mapping]] = ...) -> None: ...

class EQResponse(_message.Message):
    __slots__ = ("outcome", "counterexample", "cost", "trace")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COUNTEREXAMPLE_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    outcome: Outcome
    counterexample: Point
    cost: Cost
    trace: Trace
    def __init__(self, outcome: _Optional[_Union[Outcome, str]] = ..., counterexample: _Optional[_Union[Point, _Mapping]] = ..., cost: _Optional[_Union[Cost, _Mapping]] = ..., trace: _Optional[_Union[Trace, _Mapping]] = ...) -> None: ...

class Hypothesis(_message.Message):
    __slots__ = ("constant", "dnf", "cnf", "circuit", "automaton", "addressing", "tree", "mealy", "moore", "diagram")
    CONSTANT_FIELD_NUMBER: _ClassVar[int]
    DNF_FIELD_NUMBER: _ClassVar[int]
    CNF_FIELD_NUMBER: _ClassVar[int]
    CIRCUIT_FIELD_NUMBER: _ClassVar[int]
    AUTOMATON_FIELD_NUMBER: _ClassVar[int]
    ADDRESSING_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    MEALY_FIELD_NUMBER: _ClassVar[int]
    MOORE_FIELD_NUMBER: _ClassVar[int]
    DIAGRAM_FIELD_NUMBER: _ClassVar[int]
    constant: bool
    dnf: Dnf
    cnf: Cnf
    circuit: Circuit
    automaton: Automaton
    addressing: Addressing
    tree: Tree
    mealy: Automaton
    moore: Automaton
    diagram: Diagram
    def __init__(self, constant: bool = ..., dnf: _Optional[_Union[Dnf, _Mapping]] = ..., cnf: _Optional[_Union[Cnf, _Mapping]] = ..., circuit: _Optional[_Union[Circuit, _Mapping]] = ..., automaton: _Optional[_Union[Automaton, _Mapping]] = ..., addressing: _Optional[_Union[Addressing, _Mapping]] = ..., tree: _Optional[_Union[Tree, _Mapping]] = ..., mealy: _Optional[_Union[Automaton, _Mapping]] = ..., moore: _Optional[_Union[Automaton, _Mapping]] = ..., diagram: _Optional[_Union[Diagram, _Mapping]] = ...) -> None: ...

class Literals(_message.Message):
    __slots__ = ("literals",)
    LITERALS_FIELD_NUMBER: _ClassVar[int]
    literals: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, literals: _Optional[_Iterable[int]] = ...) -> None: ...

class Dnf(_message.Message):
    __slots__ = ("terms",)
    TERMS_FIELD_NUMBER: _ClassVar[int]
    terms: _containers.RepeatedCompositeFieldContainer[Literals]
    def __init__(self, terms: _Optional[_Iterable[_Union[Literals, _Mapping]]] = ...) -> None: ...

class Cnf(_message.Message):
    __slots__ = ("clauses",)
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    clauses: _containers.RepeatedCompositeFieldContainer[Literals]
    def __init__(self, clauses: _Optional[_Iterable[_Union[Literals, _Mapping]]] = ...) -> None: ...

class Circuit(_message.Message):
    __slots__ = ("gates", "output")
    GATES_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    gates: _containers.RepeatedCompositeFieldContainer[Gate]
    output: int
    def __init__(self, gates: _Optional[_Iterable[_Union[Gate, _Mapping]]] = ..., output: _Optional[int] = ...) -> None: ...

class Gate(_message.Message):
    __slots__ = ("operator", "inputs")
    OPERATOR_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    operator: Operator
    inputs: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, operator: _Optional[_Union[Operator, str]] = ..., inputs: _Optional[_Iterable[int]] = ...) -> None: ...

class Diagram(_message.Message):
    __slots__ = ("order", "nodes", "root")
    ORDER_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    ROOT_FIELD_NUMBER: _ClassVar[int]
    order: _containers.RepeatedScalarFieldContainer[int]
    nodes: _containers.RepeatedCompositeFieldContainer[Decision]
    root: int
    def __init__(self, order: _Optional[_Iterable[int]] = ..., nodes: _Optional[_Iterable[_Union[Decision, _Mapping]]] = ..., root: _Optional[int] = ...) -> None: ...

class Decision(_message.Message):
    __slots__ = ("variable", "low", "high")
    VARIABLE_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    variable: int
    low: int
    high: int
    def __init__(self, variable: _Optional[int] = ..., low: _Optional[int] = ..., high: _Optional[int] = ...) -> None: ...

class Automaton(_message.Message):
    __slots__ = ("states",)
    STATES_FIELD_NUMBER: _ClassVar[int]
    states: _containers.RepeatedCompositeFieldContainer[State]
    def __init__(self, states: _Optional[_Iterable[_Union[State, _Mapping]]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("accepting", "next", "output", "outputs")
    ACCEPTING_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    accepting: bool
    next: _containers.RepeatedScalarFieldContainer[int]
    output: str
    outputs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, accepting: bool = ..., next: _Optional[_Iterable[int]] = ..., output: _Optional[str] = ..., outputs: _Optional[_Iterable[str]] = ...) -> None: ...

class Addressing(_message.Message):
    __slots__ = ("matrix", "column")
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    matrix: str
    column: int
    def __init__(self, matrix: _Optional[str] = ..., column: _Optional[int] = ...) -> None: ...

class Tree(_message.Message):
    __slots__ = ("nodes",)
    NODES_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.RepeatedCompositeFieldContainer[Node]
    def __init__(self, nodes: _Optional[_Iterable[_Union[Node, _Mapping]]] = ...) -> None: ...

class Node(_message.Message):
    __slots__ = ("leaf", "branch", "prefix", "conjunction")
    LEAF_FIELD_NUMBER: _ClassVar[int]
    BRANCH_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    CONJUNCTION_FIELD_NUMBER: _ClassVar[int]
    leaf: Hypothesis
    branch: int
    prefix: int
    conjunction: int
    def __init__(self, leaf: _Optional[_Union[Hypothesis, _Mapping]] = ..., branch: _Optional[int] = ..., prefix: _Optional[int] = ..., conjunction: _Optional[int] = ...) -> None: ...

class Amendment(_message.Message):
    __slots__ = ("base_request_id", "edits")
    BASE_REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    base_request_id: str
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    def __init__(self, base_request_id: _Optional[str] = ..., edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ...) -> None: ...

class Edit(_message.Message):
    __slots__ = ("path", "replace", "terms", "clauses", "states", "diagram")
    PATH_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    DIAGRAM_FIELD_NUMBER: _ClassVar[int]
    path: _containers.RepeatedScalarFieldContainer[int]
    replace: Hypothesis
    terms: SetChange
    clauses: SetChange
    states: StateChange
    diagram: DiagramChange
    def __init__(self, path: _Optional[_Iterable[int]] = ..., replace: _Optional[_Union[Hypothesis, _Mapping]] = ..., terms: _Optional[_Union[SetChange, _Mapping]] = ..., clauses: _Optional[_Union[SetChange, _Mapping]] = ..., states: _Optional[_Union[StateChange, _Mapping]] = ..., diagram: _Optional[_Union[DiagramChange, _Mapping]] = ...) -> None: ...

class SetChange(_message.Message):
    __slots__ = ("add", "remove")
    ADD_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    add: _containers.RepeatedCompositeFieldContainer[Literals]
    remove: _containers.RepeatedCompositeFieldContainer[Literals]
    def __init__(self, add: _Optional[_Iterable[_Union[Literals, _Mapping]]] = ..., remove: _Optional[_Iterable[_Union[Literals, _Mapping]]] = ...) -> None: ...

class DiagramChange(_message.Message):
    __slots__ = ("nodes", "root")
    class NodesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Decision
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Decision, _Mapping]] = ...) -> None: ...
    NODES_FIELD_NUMBER: _ClassVar[int]
    ROOT_FIELD_NUMBER: _ClassVar[int]
    nodes: _containers.MessageMap[int, Decision]
    root: int
    def __init__(self, nodes: _Optional[_Mapping[int, Decision]] = ..., root: _Optional[int] = ...) -> None: ...

class StateChange(_message.Message):
    __slots__ = ("states",)
    class StatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: State
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[State, _Mapping]] = ...) -> None: ...
    STATES_FIELD_NUMBER: _ClassVar[int]
    states: _containers.MessageMap[int, State]
    def __init__(self, states: _Optional[_Mapping[int, State]] = ...) -> None: ...

class GetTranscriptRequest(_message.Message):
    __slots__ = ("lesson_id", "page_token", "page_size", "include_hypotheses")
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_HYPOTHESES_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    page_token: str
    page_size: int
    include_hypotheses: bool
    def __init__(self, lesson_id: _Optional[str] = ..., page_token: _Optional[str] = ..., page_size: _Optional[int] = ..., include_hypotheses: bool = ...) -> None: ...

class GetTranscriptResponse(_message.Message):
    __slots__ = ("entries", "next_page_token")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[Entry]
    next_page_token: str
    def __init__(self, entries: _Optional[_Iterable[_Union[Entry, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Entry(_message.Message):
    __slots__ = ("time", "cost", "membership", "equivalence")
    TIME_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    MEMBERSHIP_FIELD_NUMBER: _ClassVar[int]
    EQUIVALENCE_FIELD_NUMBER: _ClassVar[int]
    time: _timestamp_pb2.Timestamp
    cost: Cost
    membership: MembershipEntry
    equivalence: EquivalenceEntry
    def __init__(self, time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., cost: _Optional[_Union[Cost, _Mapping]] = ..., membership: _Optional[_Union[MembershipEntry, _Mapping]] = ..., equivalence: _Optional[_Union[EquivalenceEntry, _Mapping]] = ...) -> None: ...

class MembershipEntry(_message.Message):
    __slots__ = ("points", "answers", "traces")
    POINTS_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    TRACES_FIELD_NUMBER: _ClassVar[int]
    points: _containers.RepeatedCompositeFieldContainer[Point]
    answers: _containers.RepeatedScalarFieldContainer[Answer]
    traces: _containers.RepeatedCompositeFieldContainer[Trace]
    def __init__(self, points: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., answers: _Optional[_Iterable[_Union[Answer, str]]] = ..., traces: _Optional[_Iterable[_Union[Trace, _Mapping]]] = ...) -> None: ...

class EquivalenceEntry(_message.Message):
    __slots__ = ("request_id", "hypothesis", "amendment", "outcome", "counterexample", "trace")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    HYPOTHESIS_FIELD_NUMBER: _ClassVar[int]
    AMENDMENT_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COUNTEREXAMPLE_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    hypothesis: Hypothesis
    amendment: Amendment
    outcome: Outcome
    counterexample: Point
    trace: Trace
    def __init__(self, request_id: _Optional[str] = ..., hypothesis: _Optional[_Union[Hypothesis, _Mapping]] = ..., amendment: _Optional[_Union[Amendment, _Mapping]] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., counterexample: _Optional[_Union[Point, _Mapping]] = ..., trace: _Optional[_Union[Trace, _Mapping]] = ...) -> None: ...
