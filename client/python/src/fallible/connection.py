"""Calls that ride out a teacher that is busy or restarting."""

import logging
import time
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from .errors import FallibleError, LimitExceeded, Unreachable, refusal
from .ticket import Ticket

log = logging.getLogger("fallible")
Reply = TypeVar("Reply", bound=Message)

# In seconds. A teacher that has never replied gets little time, as the address may be wrong.
FIRST_PATIENCE = 3.0
NOTICEABLE = 4.0
FIRST_PAUSE, LONGEST_PAUSE = 0.01, 1.0


class Connection:
    """A channel to a teacher. Every request of the protocol is safe to repeat."""

    def __init__(self, address: str, ticket: Ticket | None, patience: float) -> None:
        options: list[tuple[str, int | str]] = [
            ("grpc.max_receive_message_length", -1),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", int(1000 * LONGEST_PAUSE)),
            ("grpc.keepalive_time_ms", 20_000),
            ("grpc.enable_http_proxy", 0),  # a campus proxy cannot reach a classroom's laptop
        ]
        if ticket is None:
            self._channel = grpc.insecure_channel(address, options)
        else:
            credentials = grpc.composite_channel_credentials(
                grpc.ssl_channel_credentials(ticket.certificate.encode() or None),
                grpc.access_token_call_credentials(ticket.token),
            )
            options.append(("grpc.ssl_target_name_override", ticket.server_name))
            self._channel = grpc.secure_channel(address, credentials, options)
        self.address = address
        self._patience = patience
        self._reached = False

    def close(self) -> None:
        self._channel.close()

    def call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        """Call a method such as "TeacherService/MQ", until there is a reply or patience ends."""
        send: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(f"/fallible.v1.{method}")
        pause, waited = FIRST_PAUSE, 0.0
        while True:
            try:
                data = send(request.SerializeToString())
            except grpc.RpcError as error:
                code, message = error.code(), error.details() or ""
            else:
                self._reached = True
                return reply.FromString(data)
            if code != grpc.StatusCode.UNAVAILABLE:
                raise _failure(method, code, message)
            self._reached |= message.startswith(("OVERLOADED:", "STORAGE_UNAVAILABLE:"))
            if waited >= (self._patience if self._reached else min(self._patience, FIRST_PATIENCE)):
                raise Unreachable(f"cannot reach the teacher at {self.address}: {message}")
            if waited < NOTICEABLE <= waited + pause:
                log.warning("still trying to reach the teacher at %s: %s", self.address, message)
            time.sleep(pause)
            pause, waited = min(2 * pause, LONGEST_PAUSE), waited + pause


def _failure(method: str, code: grpc.StatusCode, message: str) -> FallibleError:
    if code == grpc.StatusCode.UNIMPLEMENTED and method.startswith("ContestService"):
        return FallibleError("this teacher runs no contest, so nothing is graded")
    if code == grpc.StatusCode.RESOURCE_EXHAUSTED and message.startswith("grpc:"):
        return LimitExceeded(message)
    return refusal(message)
