import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from referee import vision
from referee.cli.batch import LOOK_AHEAD, Output, run_batch

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
KNOWN_READING = (
    "import sys; from referee import cli, vision; from tests.report.readings import reading;"
    "vision.read = lambda *_: reading(); status = cli.main();"
)


def python(code, *arguments, env=(), **more):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **dict(env)}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
    return subprocess.run([sys.executable, "-c", code, *arguments], env=environment, text=True, **streams)


def test_one_bad_file_does_not_stop_the_rest(referee):
    Path("empty.jpg").touch()
    sources = ["lost.jpg", "cat.jpg", "bug.jpg", "game.jpg", "empty.jpg", "game.jpg"]
    run = referee("judge", *sources[:3], "--json", *sources[3:])
    lines = [json.loads(line) for line in run.out.splitlines()]
    assert [line["source"] for line in lines] == sources
    codes = [line.get("error", {}).get("code") for line in lines]
    assert codes == ["not-found", "no-game", "internal", None, "unreadable", None]
    assert (run.status, len(run.err.splitlines())) == (4, 4)


@pytest.mark.parametrize(("source", "status"), [("lost.jpg", 3), ("cat.jpg", 4), ("bug.jpg", 1)])
def test_exit_status(referee, source, status):
    run = referee("judge", source)
    assert (run.status, run.out) == (status, "")
    assert run.err.startswith(f"referee: {source}: ")


def test_results_keep_their_order_and_a_slow_photo_bounds_the_work_ahead(capsys):
    done, window_full, done_before_first = [], threading.Event(), []

    def work(source):
        if source == "0":
            window_full.wait(30)
            done_before_first.extend(done)
        done.append(source)
        if len(done) == LOOK_AHEAD - 1:
            window_full.set()
        return [Output({"source": source})]

    assert run_batch(list("0123456789"), work, as_json=True) == 0
    assert [json.loads(line)["source"] for line in capsys.readouterr().out.splitlines()] == list("0123456789")
    assert done_before_first == list("123")


def test_a_file_name_cannot_steer_the_terminal(referee):
    assert referee("judge", "\x1b[2J\n.jpg").err.startswith(r"referee: \x1b[2J\n.jpg: ")


def test_an_interrupt_ends_quietly(referee, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(vision, "read", interrupt)
    run = referee("judge", "game.jpg", "game.jpg")
    assert (run.status, run.err) == (130, "")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no broken pipe of this kind")
def test_a_closed_pipe_ends_quietly(referee):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = python(KNOWN_READING + "sys.exit(status)", "judge", "game.jpg", "game.jpg", "--json", stdout=write_end)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_terminal_that_cannot_show_a_name_spells_it_out(referee):
    done = python(
        KNOWN_READING, "judge", "game.jpg", "--no-picture", "--names", "red=Zoë", env={"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout.startswith(r"Zo\xeb wins")


def test_json_needs_none_of_the_picture_code(referee):
    done = python(KNOWN_READING + "print('referee.report.picture' in sys.modules)", "judge", "game.jpg", "--json")
    assert done.stdout.splitlines()[1] == "False"


def test_help_needs_nothing_heavy():
    code = "import sys, referee.cli; referee.cli.main(['--help']); print('numpy' in sys.modules)"
    assert python(code).stdout.endswith("\nFalse\n")
