"""Lessons on Mealy and Moore machines."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from aalpy.utils import load_automaton_from_file, save_automaton_to_file
from conftest import EXAMPLES, Serve

from fallible import BadHypothesis, FallibleError, Mealy, Moore, NotGranted, Teacher, aalpy, practice
from fallible.wire import decode_hypothesis, encode_hypothesis

TURNSTILE = Mealy([["open", "blocked"], ["refund", "pass"]], [[1, 0], [1, 0]])
COIN, PUSH = 0, 1


@pytest.fixture
def turnstile(tmp_path: Path) -> str:
    path = tmp_path / "turnstile.dot"
    path.write_text("""digraph { __start0 -> l
        l -> u [label="coin/open"]; l -> l [label="push/blocked"]
        u -> u [label="coin/refund"]; u -> l [label="push/pass"] }""")
    return str(path)


def test_a_word_is_paid_once_and_its_prefixes_never(turnstile: str) -> None:
    with practice(turnstile) as teacher:
        lesson = teacher.open()
        assert (lesson.rules.domain, lesson.rules.letters) == ("mealy", ("coin", "push"))
        traces = lesson.trace_all([(COIN,), (COIN, PUSH, PUSH), ()])
        assert traces == [("open",), ("open", "pass", "blocked"), ()]
        assert lesson.trace((COIN, PUSH)) == TURNSTILE.trace((COIN, PUSH))
        assert lesson.guess(TURNSTILE) is None
        assert (lesson.cost.resets, lesson.cost.symbols, lesson.cost.total) == (1, 3, 4)
        with pytest.raises(NotGranted, match="trace"):
            lesson.ask((COIN,))


def test_a_counterexample_overrules_a_lie_and_so_does_its_replay(turnstile: str, serve: Serve) -> None:
    flags = ["--oracle", "mmq:lies=1,adversary=first", "--counterexample", "minimal"]
    with Teacher(serve(turnstile, *flags).address) as teacher:
        lesson_id = teacher.open().id
        for _ in range(2):
            lesson = teacher.resume(lesson_id)
            (lie,) = lesson.trace((COIN,))
            assert lie not in ("open", None)
            assert lesson.guess(Mealy([[str(lie), "blocked"]], [[0, 0]])) == (COIN,)
            assert lesson.trace((COIN, PUSH)) == ("open", "pass")
            assert (lesson.cost.resets, lesson.cost.symbols) == (3, 4)


def test_silence_is_none_until_a_counterexample_breaks_it() -> None:
    with practice("moore:states=4", "--oracle", "imq:p=1", "--counterexample", "minimal") as teacher:
        lesson = teacher.open()
        assert lesson.trace((0, 1)) == (None, None, None)
        assert lesson.guess(Moore(["never"], [[0, 0]])) == ()
        assert [output is None for output in lesson.trace((0, 1))] == [False, True, True]


@pytest.mark.parametrize("machine", [TURNSTILE, Moore(["off", ""], [[1], [0]])])
def test_a_machine_survives_the_wire(machine: Mealy | Moore) -> None:
    assert decode_hypothesis(encode_hypothesis(machine), 0) == machine


def test_long_words_are_sent_in_several_calls(turnstile: str) -> None:
    words = [(first, *[PUSH] * 10_000) for first in (COIN, PUSH)]
    with practice(turnstile) as teacher:
        assert teacher.open().trace_all(words) == [TURNSTILE.trace(word) for word in words]


@pytest.mark.parametrize(
    "wrong", [True, Moore(["x"], [[0, 0]]), Mealy(["xy"], [[0, 0]]), Mealy([["x"]], [[0, 0]])]
)
def test_only_a_whole_machine_of_the_right_kind_is_taken(turnstile: str, wrong: Any) -> None:
    with practice(turnstile) as teacher, pytest.raises(BadHypothesis):
        teacher.open().guess(wrong)


@pytest.mark.parametrize("learner", [aalpy.lsharp, aalpy.kv, aalpy.lstar])
@pytest.mark.parametrize("kind", ["mealy", "moore"])
def test_aalpy_learns_a_machine(learner: Any, kind: str) -> None:
    with practice(f"{kind}:states=12,letters=3", "--seed", "1") as teacher:
        assert teacher.play(learner).solved


@pytest.mark.parametrize(
    ("oracle", "message"), [("imq:p=1", "every answer"), ("mmq:lies=1,adversary=first", "honest")]
)
def test_aalpy_says_that_it_needs_an_honest_machine(turnstile: str, oracle: str, message: str) -> None:
    with practice(turnstile, "--oracle", oracle) as teacher, pytest.raises(FallibleError, match=message):
        teacher.play(aalpy.kv)


@pytest.mark.parametrize("kind", ["mealy", "moore"])
def test_aalpy_learns_under_exec_and_each_reads_the_others_file(kind: str, tmp_path: Path) -> None:
    learner, out = f'"{sys.executable}" "{EXAMPLES / "with_aalpy.py"}"', tmp_path / "learned.dot"
    command = [os.environ["FALLIBLE_BIN"], "run", f"{kind}:states=7", "--exec", learner, "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True)
    machine = load_automaton_from_file(out, kind)
    with practice(str(out)) as teacher:
        lesson = teacher.open()
        assert aalpy.LessonOracle(aalpy.LessonSUL(lesson)).find_cex(machine) is None
    theirs = tmp_path / "theirs.dot"
    save_automaton_to_file(machine, str(theirs))
    subprocess.run([os.environ["FALLIBLE_BIN"], "compare", out, theirs], check=True)
