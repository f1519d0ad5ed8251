import itertools
from pathlib import Path

import pytest

from fallible import (
    Addressing,
    AddressPoint,
    Automaton,
    BadHypothesis,
    Branch,
    Circuit,
    Cnf,
    Conjunction,
    DataPoint,
    Diagram,
    Dnf,
    Hypothesis,
    Point,
    Prefix,
    evaluate,
    practice,
)
from fallible.wire import decode_hypothesis, encode_hypothesis


def circuit() -> Circuit:
    c = Circuit()
    x1, x2, not_x3 = (c.add("variable", v) for v in (1, 2, -3))
    both = c.add("xor", x1, c.add("and", x1, -x2))
    c.output = -c.add("and", -c.add("or", both), -not_x3)
    return c


def test_every_form_over_assignments() -> None:
    points = ["".join(bits) for bits in itertools.product("01", repeat=3)]
    forms: list[Hypothesis] = [
        Dnf([[1, 2], [-3]]),
        Cnf([[1, -3], [2, -3]]),
        circuit(),
        Diagram([3, 1, 2], [(3, 1, 4), (2, 0, 1), (1, 0, 3)], root=2),
        Branch(3, True, Conjunction([Dnf([[1]]), Branch(2, False, True)])),
    ]
    with practice("x1&x2 | !x3") as teacher:
        truth = teacher.open().ask_all(points)
        for h in forms:
            assert teacher.open().guess(h) is None
            assert [evaluate(h, p) for p in points] == truth
            assert decode_hypothesis(encode_hypothesis(h), 0) == h
        assert teacher.open().guess(True) in ("001", "011", "101")


def test_a_diagram_must_follow_its_order() -> None:
    looping = Diagram([1, 2], [(1, 0, 3), (2, 0, 2)])
    with pytest.raises(BadHypothesis, match="order"):
        evaluate(looping, "11")
    with practice("x1&x2") as teacher, pytest.raises(BadHypothesis, match="order"):
        teacher.open().guess(looping)


def test_every_form_over_words(tmp_path: Path) -> None:
    ends_in_a = tmp_path / "ends.dot"
    ends_in_a.write_text("""digraph {
        __start0 -> no; yes [shape=doublecircle]
        no -> yes [label=a]; no -> no [label=b]; yes -> yes [label=a]; yes -> no [label=b] }""")
    words = [word for length in range(4) for word in itertools.product((0, 1), repeat=length)]
    from_no, from_yes = Automaton([False, True], [[1, 0], [1, 0]]), Automaton([True, False], [[0, 1], [0, 1]])
    forms: list[Hypothesis] = [from_no, Prefix(False, [from_yes, from_no])]
    with practice(ends_in_a, "--counterexample", "minimal") as teacher:
        truth = teacher.open().ask_all(words)
        for h in forms:
            assert teacher.open().guess(h) is None
            assert [evaluate(h, word) for word in words] == truth
            assert decode_hypothesis(encode_hypothesis(h), 0) == h
        assert teacher.open().guess(True) == ()


def test_addressing() -> None:
    with practice("parity-addressing:n=3,columns=2", "--seed", "1") as teacher:
        lesson = teacher.open()
        rows = ["".join("01"[bool(lesson.ask(AddressPoint(i, j)))] for j in range(2)) for i in range(3)]
        data = [DataPoint(f"{address:03b}", column) for address in range(8) for column in range(2)]
        (true,) = itertools.compress(data, lesson.ask_all(data))
        wrong, right = Addressing(rows, 1 - true.column), Addressing(rows, true.column)
        assert lesson.guess(wrong) in (DataPoint(true.address, 0), DataPoint(true.address, 1))
        assert lesson.guess(right) is None
        points: list[Point] = [*data, *(AddressPoint(i, j) for i in range(3) for j in range(2))]
        assert [evaluate(right, p) for p in points] == lesson.ask_all(points)
        assert decode_hypothesis(encode_hypothesis(right), 2) == right


def test_a_tree_may_be_deeper_than_the_stack() -> None:
    n = 3000
    h: Hypothesis = True
    for variable in range(1, n + 1):
        h = Branch(variable, False, h)
    assert evaluate(h, "1" * n)
    with practice("&".join(f"x{v}" for v in range(1, n + 1))) as teacher:
        assert teacher.open().guess(h) is None


def test_the_order_of_terms_does_not_change_a_request() -> None:
    terms = [[8, -1, 16], [24], [-8, 32]]
    assert encode_hypothesis(Dnf(terms)) == encode_hypothesis(Dnf(term[::-1] for term in reversed(terms)))


def test_a_point_of_another_domain_has_no_value() -> None:
    with pytest.raises(TypeError, match="Dnf"):
        evaluate(Dnf([[1]]), (0, 1))
