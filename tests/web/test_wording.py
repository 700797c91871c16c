"""A message says what is wrong. The command and the page each word its remedy for their own controls."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import referee
from referee.cli.wording import FLAGS
from referee.common.errors import Remedy
from referee.game.board import Doubt
from referee.report.advice import advised
from referee.web.wording import for_page


def test_the_page_names_its_controls_and_the_command_its_flags():
    doubt = Doubt("uneven-shots", "A shot may be lost.", ids=("A1", "maybe2"), remedies=("add-shot", "join"))
    assert for_page(doubt) == "A shot may be lost. If a shot was not found, use “Add a lost shot”."
    assert "--add-shot X,Y. Give --join A1,maybe2 if it is one shape, or else --keep maybe2." in advised(doubt, FLAGS)


def test_the_command_has_words_for_every_remedy():
    assert set(FLAGS) == set(get_args(Remedy))


def texts(node):
    """Every string in some code, less its docstrings, and with 1 for each value put into one."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "1" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield str(node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


@pytest.mark.parametrize("package", ["vision", "game", "report"])
def test_no_message_has_a_flag_in_it(package):
    for path in (Path(referee.__file__).parent / package).rglob("*.py"):
        if path.parent.name == "printing":  # a printed board names the command that makes it again
            continue
        for text in texts(ast.parse(path.read_text("utf-8"))):
            assert not re.search(r"--[a-z]", text), path
