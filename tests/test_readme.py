"""The README's first example gives what the README shows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def test_the_first_command_names_the_winner_and_saves_a_picture(tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    photo, *options = re.search(r"uv run referee ([^#]+)", readme)[1].split()
    command = [sys.executable, "-m", "referee", ROOT / photo, *options]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    assert "\n".join(lines[:3]) in readme
    assert [path.name for path in tmp_path.iterdir()] == [f"{Path(photo).stem}-verdict.png"]
