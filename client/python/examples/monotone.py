"""Angluin's learner of monotone DNF, for an honest teacher."""

from fallible import Dnf, Lesson, main


def learn(lesson: Lesson[str]) -> None:
    variables = range(1, lesson.rules.variables + 1)
    terms: list[list[int]] = []
    while (point := lesson.guess(Dnf(terms))) is not None:
        # The target is true with these variables on. Keep those that it cannot do without.
        term = {v for v in variables if point[v - 1] == "1"}
        for spare in sorted(term):
            rest = term - {spare}
            if lesson.ask("".join("1" if v in rest else "0" for v in variables)):
                term = rest
        terms.append(sorted(term))


if __name__ == "__main__":
    main(learn)
