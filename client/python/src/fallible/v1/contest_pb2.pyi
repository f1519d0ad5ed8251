from fallible.v1 import teacher_pb2 as _teacher_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetTeamRequest(_message.Message):
    __slots__ = ("team",)
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: str
    def __init__(self, team: _Optional[str] = ...) -> None: ...

class GetTeamResponse(_message.Message):
    __slots__ = ("team",)
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: Team
    def __init__(self, team: _Optional[_Union[Team, _Mapping]] = ...) -> None: ...

class Team(_message.Message):
    __slots__ = ("name", "alias", "members", "reference", "disqualified", "revoked", "deadline", "progress", "points", "file_name", "withdrawn")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ALIAS_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    REFERENCE_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    REVOKED_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    name: str
    alias: str
    members: _containers.RepeatedCompositeFieldContainer[Member]
    reference: bool
    disqualified: bool
    revoked: bool
    deadline: _timestamp_pb2.Timestamp
    progress: _containers.RepeatedCompositeFieldContainer[Progress]
    points: float
    file_name: str
    withdrawn: bool
    def __init__(self, name: _Optional[str] = ..., alias: _Optional[str] = ..., members: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., reference: bool = ..., disqualified: bool = ..., revoked: bool = ..., deadline: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., progress: _Optional[_Iterable[_Union[Progress, _Mapping]]] = ..., points: _Optional[float] = ..., file_name: _Optional[str] = ..., withdrawn: bool = ...) -> None: ...

class Member(_message.Message):
    __slots__ = ("id", "name", "email", "other_ids")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    OTHER_IDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    email: str
    other_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., email: _Optional[str] = ..., other_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("challenge", "attempts", "attempts_left", "points", "counted_attempt", "best_counts", "deadline", "close_time", "submissions_only", "weight")
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_LEFT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    COUNTED_ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    BEST_COUNTS_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    CLOSE_TIME_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_ONLY_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    challenge: str
    attempts: _containers.RepeatedCompositeFieldContainer[Attempt]
    attempts_left: int
    points: float
    counted_attempt: int
    best_counts: bool
    deadline: _timestamp_pb2.Timestamp
    close_time: _timestamp_pb2.Timestamp
    submissions_only: bool
    weight: float
    def __init__(self, challenge: _Optional[str] = ..., attempts: _Optional[_Iterable[_Union[Attempt, _Mapping]]] = ..., attempts_left: _Optional[int] = ..., points: _Optional[float] = ..., counted_attempt: _Optional[int] = ..., best_counts: bool = ..., deadline: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., close_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., submissions_only: bool = ..., weight: _Optional[float] = ...) -> None: ...

class Attempt(_message.Message):
    __slots__ = ("number", "start_time", "lessons", "open", "voided", "points", "late_penalty", "submitted", "errors")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    VOIDED_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    LATE_PENALTY_FIELD_NUMBER: _ClassVar[int]
    SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    number: int
    start_time: _timestamp_pb2.Timestamp
    lessons: _containers.RepeatedCompositeFieldContainer[GradedLesson]
    open: bool
    voided: bool
    points: float
    late_penalty: float
    submitted: bool
    errors: str
    def __init__(self, number: _Optional[int] = ..., start_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., lessons: _Optional[_Iterable[_Union[GradedLesson, _Mapping]]] = ..., open: bool = ..., voided: bool = ..., points: _Optional[float] = ..., late_penalty: _Optional[float] = ..., submitted: bool = ..., errors: _Optional[str] = ...) -> None: ...

class GradedLesson(_message.Message):
    __slots__ = ("lesson_id", "state", "cost", "total_cost", "end_time", "replay_url")
    LESSON_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    TOTAL_COST_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    REPLAY_URL_FIELD_NUMBER: _ClassVar[int]
    lesson_id: str
    state: _teacher_pb2.LessonState
    cost: _teacher_pb2.Cost
    total_cost: int
    end_time: _timestamp_pb2.Timestamp
    replay_url: str
    def __init__(self, lesson_id: _Optional[str] = ..., state: _Optional[_Union[_teacher_pb2.LessonState, str]] = ..., cost: _Optional[_Union[_teacher_pb2.Cost, _Mapping]] = ..., total_cost: _Optional[int] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., replay_url: _Optional[str] = ...) -> None: ...

class StartAttemptRequest(_message.Message):
    __slots__ = ("challenge", "number")
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    challenge: str
    number: int
    def __init__(self, challenge: _Optional[str] = ..., number: _Optional[int] = ...) -> None: ...

class StartAttemptResponse(_message.Message):
    __slots__ = ("attempt",)
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    attempt: Attempt
    def __init__(self, attempt: _Optional[_Union[Attempt, _Mapping]] = ...) -> None: ...

class GetStandingsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetStandingsResponse(_message.Message):
    __slots__ = ("contest", "challenges", "teams", "freeze_time")
    CONTEST_FIELD_NUMBER: _ClassVar[int]
    CHALLENGES_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    FREEZE_TIME_FIELD_NUMBER: _ClassVar[int]
    contest: str
    challenges: _containers.RepeatedScalarFieldContainer[str]
    teams: _containers.RepeatedCompositeFieldContainer[Standing]
    freeze_time: _timestamp_pb2.Timestamp
    def __init__(self, contest: _Optional[str] = ..., challenges: _Optional[_Iterable[str]] = ..., teams: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., freeze_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("rank", "name", "points", "challenge_points")
    RANK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_POINTS_FIELD_NUMBER: _ClassVar[int]
    rank: int
    name: str
    points: float
    challenge_points: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, rank: _Optional[int] = ..., name: _Optional[str] = ..., points: _Optional[float] = ..., challenge_points: _Optional[_Iterable[float]] = ...) -> None: ...
