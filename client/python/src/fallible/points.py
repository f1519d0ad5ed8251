"""The points of the three domains."""

from dataclasses import dataclass

from .errors import BadPoint, UnknownValue
from .v1 import teacher_pb2 as pb

Assignment = str
"""One character 0 or 1 for each variable, variable 1 leftmost: "0101"."""

Word = tuple[int, ...]
"""Indexes into Rules.letters. The empty word is ()."""

Trace = tuple[str | None, ...]
"""A machine's output for each letter of a word, or None where the teacher keeps silent.

A Moore machine has one more, which comes first: that of its start state.
"""


@dataclass(frozen=True)
class AddressPoint:
    """The point a(bit, column) of an addressing class. Both count from 0."""

    bit: int
    column: int = 0


@dataclass(frozen=True)
class DataPoint:
    """The point d(address, column) of an addressing class. The address is written as "0101"."""

    address: str
    column: int = 0


Point = Assignment | Word | AddressPoint | DataPoint


def encode_point(point: Point) -> pb.Point:
    try:
        match point:
            case str():
                return pb.Point(assignment=point)
            case tuple():
                return pb.Point(word=pb.Word(letters=point))
            case AddressPoint(bit, column):
                return pb.Point(address=pb.AddressPoint(bit=bit, column=column))
            case DataPoint(address, column):
                return pb.Point(data=pb.DataPoint(address=address, column=column))
    except (TypeError, ValueError) as error:
        raise BadPoint(f"{point!r:.80} must count letters, bits and columns from 0: {error}") from None
    raise BadPoint(f'{point!r:.80} is no assignment such as "0101", word such as (0, 1) or addressing point')


def decode_point(point: pb.Point) -> Point:
    match point.WhichOneof("kind"):
        case "word":
            return tuple(point.word.letters)
        case "address":
            return AddressPoint(point.address.bit, point.address.column)
        case "data":
            return DataPoint(point.data.address, point.data.column)
        case "assignment":
            return point.assignment
    raise UnknownValue("a kind of point")


def decode_trace(trace: pb.Trace) -> Trace:
    unanswered = set(trace.unanswered)
    return tuple(None if i in unanswered else output for i, output in enumerate(trace.outputs))
