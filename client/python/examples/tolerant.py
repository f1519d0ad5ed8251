"""A learner of monotone DNF that survives silence and lies, but not false counterexamples.

It trusts counterexamples only. A wrong 0 leaves a term too long, and a later counterexample
brings a shorter one. A wrong 1 makes a term too short, and a counterexample deletes it.
"""

from fallible import Dnf, Lesson, main

Ones = frozenset[int]  # the variables that are 1 at a point


def learn(lesson: Lesson[str]) -> None:
    terms: set[Ones] = set()
    negatives: list[Ones] = []

    def seems_true(ones: Ones, spare: list[int]) -> bool:
        if any(ones <= negative for negative in negatives):
            return False
        # If the teacher is silent, ask again with a variable that has not mattered so far.
        for asked in [ones, *(ones | {v} for v in spare)]:
            answer = lesson.ask("".join("01"[v + 1 in asked] for v in range(lesson.rules.variables)))
            if answer is not None:
                return answer
        return False

    def shrink(ones: Ones) -> Ones:
        spare: list[int] = []
        for v in sorted(ones) * 2:  # the second pass has spares for what the first kept in doubt
            if v in ones and seems_true(ones - {v}, spare):
                ones, spare = ones - {v}, [v, *spare]
        return ones

    while (point := lesson.guess(Dnf(terms))) is not None:
        ones = frozenset(i + 1 for i, bit in enumerate(point) if bit == "1")
        if wrong := {term for term in terms if term <= ones}:
            negatives.append(ones)
            terms -= wrong
        else:
            terms.add(shrink(ones))


if __name__ == "__main__":
    main(learn)
