"""The tests talk to real daemons. FALLIBLE_BIN names the program."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


class Daemon:
    """A "fallible serve" in a folder, which can be killed and started again at the same address."""

    def __init__(self, folder: Path, *arguments: str) -> None:
        self.folder, self._arguments, self.address = folder, arguments, "127.0.0.1:0"
        self.start()

    def start(self) -> None:
        command = [os.environ["FALLIBLE_BIN"], "serve", "--listen", self.address, *self._arguments]
        self._process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.address = self.read_until("listening on ").split()[-1]

    def read_until(self, start: str) -> str:
        assert self._process.stdout
        return next(line for line in self._process.stdout if line.startswith(start))

    def kill(self) -> None:
        with self._process:
            self._process.kill()

    def command(self, *arguments: str) -> None:
        subprocess.run([os.environ["FALLIBLE_BIN"], *arguments], cwd=self.folder, check=True)


Serve = Callable[..., Daemon]


@pytest.fixture
def serve(tmp_path: Path) -> Iterator[Serve]:
    daemons: list[Daemon] = []

    def start(*arguments: str) -> Daemon:
        daemons.append(Daemon(tmp_path, *arguments))
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.kill()


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("FALLIBLE_TICKET", raising=False)
    monkeypatch.delenv("FALLIBLE_DATA", raising=False)


def script(name: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Run an example as a student would."""
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
