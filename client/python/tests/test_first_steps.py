"""Mistakes and surprises that a newcomer meets."""

from typing import Any

import pytest

from fallible import BadHypothesis, Cnf, Dnf, practice


@pytest.mark.parametrize("sets", [[1, 2], 1, "x1&x2", ["x1"], [["1"]], [[[1]]], [[1.5]]])
def test_a_misshapen_formula_is_explained(sets: Any) -> None:
    for form in (Dnf, Cnf):
        with pytest.raises(BadHypothesis, match=r"list of lists .* \w+\(\[\[1, 2\], \[-3\]\]\)"):
            form(sets)


@pytest.mark.parametrize("flags", [[], ["--no-equivalence"]])
@pytest.mark.parametrize("conclusion", [Dnf([[1]]), Dnf([])])
def test_finish_equals_return(flags: list[str], conclusion: Dnf) -> None:
    with practice("x1", *flags) as teacher:
        finished, returned = teacher.open().finish(conclusion), teacher.play(lambda _: conclusion)
    assert (finished.state, finished.cost) == (returned.state, returned.cost)
    assert finished.solved == bool(conclusion.sets)
