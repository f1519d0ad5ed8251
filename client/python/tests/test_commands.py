from pathlib import Path

from conftest import Serve, script


def test_a_learner_takes_passing_tests_for_a_yes(serve: Serve, tmp_path: Path) -> None:
    (tmp_path / "switches.txt").write_text("a\nb\nc\nd\n")
    daemon = serve("--switches", "switches.txt", "--", "sh", "-c", 'case "$*" in *b*d) exit 1; esac', "sh")
    done = script("tolerant.py", "--server", daemon.address)
    assert (done.returncode, done.stdout.split(":")[0]) == (0, "tested")
