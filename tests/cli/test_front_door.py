"""What a newcomer types first."""

import subprocess
import sys

import pytest

from referee.cli import with_command


def test_a_photo_alone_is_judged(referee):
    assert referee("game.jpg", "--json") == referee("judge", "game.jpg", "--json")
    assert referee("gone.jpg").status == 3


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("--json a.jpg", "judge --json a.jpg"), ("game.MOV", "watch game.MOV"), ("help score", "score --help")],
)
def test_the_command_is_understood(typed, meant):
    assert with_command(typed.split()) == meant.split()


@pytest.mark.parametrize(("terminal", "arguments"), [(True, ["serve"]), (False, [])])
def test_the_bare_command_opens_the_page_only_for_a_person(monkeypatch, terminal, arguments):
    stream = type("Stream", (), {"isatty": lambda _: terminal})()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stream)
        patch.setattr(sys, "stdout", stream)
        assert with_command([]) == arguments


@pytest.mark.parametrize(
    ("typed", "status", "advice"), [(["jugde"], 2, "'judge'"), (["judge", "."], 3, "referee score")]
)
def test_a_slip_is_pointed_the_right_way(referee, typed, status, advice):
    run = referee(*typed)
    assert (run.status, advice in run.err) == (status, True)


def test_the_shell_can_complete_a_command(monkeypatch):
    for name, value in {"_REFEREE_COMPLETE": "complete_bash", "COMP_WORDS": "referee ju", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert subprocess.check_output([sys.executable, "-m", "referee"], text=True).split() == ["judge"]


@pytest.mark.parametrize("command", [[], ["judge"], ["export"], ["tournament", "result"]])
def test_help_names_no_python_type(referee, command):
    run = referee(*command, "-h")
    assert "--help" in run.out and "<" not in run.out


def test_a_failure_of_the_system_is_not_blamed_on_the_output(referee, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied", "key.pem")

    monkeypatch.setattr("referee.cli.serve.open_library", refuse)
    assert referee("serve").err == "referee: key.pem cannot be used (Permission denied).\n"
