"""The commands that the user docs show run as they are written, and each flag and key that they name is there."""

import json
import re
import shlex
import shutil
from pathlib import Path

import cv2
import pytest
import typer

from referee import vision
from referee.cli import app, main, with_command
from referee.photo.reading import SpotReading
from tests.report.readings import photo_of, reading

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "docs/guide.md", *sorted(ROOT.glob("docs/reference/*.md"))]
COMMAND = typer.main.get_command(app)
ENDLESS = ("serve", "watch")  # these are parsed and not run; their own tests start them


def examples(page):
    """The arguments of each command in a page's blocks of code."""
    blocks = "".join(re.findall(r"^```\w*\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))
    lines = re.findall(r"^(?:uv run )?referee (.*)", blocks, re.MULTILINE)
    return [with_command(words) for line in lines if (words := shlex.split(line, comments=True))]


def flags_of(command):
    own = {flag for option in command.params for flag in option.opts}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It holds the files that the examples name, and a known reading stands in for detection."""
    seen = reading()
    spot = SpotReading(seen.sheet_map, seen.size_mm, seen.shapes[0], seen.shots[2].mark)
    monkeypatch.setattr(vision, "read", lambda *_: seen)
    monkeypatch.setattr(vision, "read_spot", lambda *_: spot)
    monkeypatch.setattr("referee.cli.scoring.usable_cores", lambda: 1)
    monkeypatch.setenv("REFEREE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    samples = [f"sample_photos/{path.name}" for path in ROOT.glob("sample_photos/*.jpg")]
    for name in ("game.jpg", "close-up.jpg", "friday/1.jpg", "photos/1.jpg", *samples):
        Path(name).parent.mkdir(exist_ok=True)
        cv2.imwrite(name, photo_of(seen).pixels)
    Path("class.csv").write_text("Ana\nBen\n")
    Path("data/profiles").mkdir(parents=True)
    shutil.copy(ROOT / "tests/profile/version-1.json", "data/profiles/camera.json")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_their_order(page, folder, capsys):
    for verb, *arguments in examples(page):
        if verb in ENDLESS:
            assert COMMAND.commands[verb].make_context(verb, arguments).params
        else:
            assert main([verb, *arguments]) == 0, (verb, arguments, capsys.readouterr().err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_flag_that_a_page_names_is_there(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    spans = [span for span in re.findall(r"`([^`]+)`", prose) if span.startswith(("--", "referee "))]
    assert set(re.findall(r"--[a-z][a-z-]*", " ".join(spans))) - flags_of(COMMAND) - {"--help"} == set()


def keys_in(data):
    if isinstance(data, dict):
        return set(data).union(*map(keys_in, data.values()))
    return set().union(*map(keys_in, data)) if isinstance(data, list) else set()


@pytest.mark.parametrize(
    ("heading", "command"),
    [("A verdict", "judge game.jpg"), ("A spot", "judge game.jpg --spot 1,1"), ("A reading", "inspect game.jpg")],
)
def test_each_key_in_the_reference_is_printed(heading, command, folder, capsys):
    section = (ROOT / "docs/reference/commands.md").read_text("utf-8").split(f"### {heading}\n")[1].split("\n### ")[0]
    first_cells = re.findall(r"^\| (`[^|]*)", section, re.MULTILINE)
    named = set(re.findall(r"`(\w+)", " ".join(first_cells)))
    unused_name = ["--names", "green=Cy"] * (heading == "A verdict")  # which brings a warning
    main([*command.split(), *unused_name, "--json"])
    assert named and named - keys_in(json.loads(capsys.readouterr().out)) == set()
