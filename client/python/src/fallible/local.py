"""A teacher on this computer, for practice."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import FallibleError
from .pipe import pipe
from .teacher import Teacher


@contextmanager
def practice(target: str | os.PathLike[str], *flags: str) -> Iterator[Teacher]:
    """Run a throwaway teacher for the length of a with statement.

    The target and flags are those of "fallible serve". The target may also be one of a
    handout's practice/NAME.json files, which hold such arguments.

        with practice("mdnf:n=32,terms=8,width=4", "--oracle", "mmq:lies=2") as teacher:
            print(teacher.play(learn))
    """
    if pipe():  # under --exec the lesson has been chosen
        yield Teacher()
        return
    path, arguments, folder = Path(target), [os.fspath(target)], None
    if path.suffix.lower() == ".json":
        arguments, folder = _read_arguments(path), path.parent
    with tempfile.TemporaryDirectory(prefix="fallible-") as data, tempfile.TemporaryFile() as errors:
        own = ["--listen", "127.0.0.1:0", "--data", data, "--attached"]
        command = [_binary(), "serve", *arguments, *flags, *own]
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as daemon:
            try:
                assert daemon.stdout
                greeting = daemon.stdout.readline().strip()
                if not greeting.startswith("listening on "):
                    errors.seek(0)
                    raise FallibleError(errors.read().decode().strip().removeprefix("fallible: ") or greeting)
                with Teacher(greeting.removeprefix("listening on "), ticket="none", patience=1) as teacher:
                    yield teacher
            finally:
                daemon.kill()


def _read_arguments(path: Path) -> list[str]:
    try:
        arguments = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FallibleError(f"cannot read the practice challenge {path}: {error}") from None
    if not isinstance(arguments, list) or not all(isinstance(a, str) for a in arguments):
        raise FallibleError(f"{path} is no practice challenge: it should be a list of strings")
    return arguments


def _binary() -> str:
    """Find the teacher: by FALLIBLE_BIN, in the handout that holds the running script, or on PATH."""
    machine = platform.machine().lower()
    system = f"{platform.system().lower()}-{ {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(machine, machine) }"
    handout = Path(sys.path[0], "bin", system)
    search = os.pathsep.join([str(handout), *os.get_exec_path()])
    name = os.environ.get("FALLIBLE_BIN") or "fallible"
    if found := shutil.which(name, path=search):
        return str(Path(found).absolute())
    raise FallibleError(
        f"cannot find an executable {name} in {handout} or on PATH; set FALLIBLE_BIN to the program's path"
    )
