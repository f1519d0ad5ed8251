"""The messages of the protocol, generated from its .proto files."""

import warnings

# The code is generated for the oldest protobuf that is supported. Some later ones, which run
# it as well, say so on every import.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Protobuf gencode version", UserWarning)
    from . import contest_pb2, teacher_pb2

__all__ = ["contest_pb2", "teacher_pb2"]
