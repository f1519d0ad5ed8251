"""The file that admits a team to a contest."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from .errors import BadTicket


@dataclass(frozen=True)
class Ticket:
    """Where a contest is, how to recognise it, and the team's secret."""

    address: str
    server_name: str
    token: str = field(repr=False)
    certificate: str = field(default="", repr=False)

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Ticket":
        """Read a ticket as the instructor issued it."""
        try:
            fields = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise BadTicket(f"cannot read the ticket {path}: {error.strerror}") from None
        except ValueError as error:
            raise BadTicket(f"{path} is not a ticket: {error}") from None

        def text(key: str, default: str | None = None) -> str:
            value = fields.get(key, default) if isinstance(fields, dict) else None
            if not isinstance(value, str) or (not value and default is None):
                raise BadTicket(f'{path} is not a ticket: it has no "{key}"')
            return value

        return cls(text("address"), text("server_name"), text("token"), text("certificate", ""))
