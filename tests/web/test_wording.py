"""The command's advice, as the page gives it."""

import ast
import re
from pathlib import Path

import pytest

import referee
from referee.web.wording import for_page


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Under Foldshot rules Red would win (see --rules).", "Under Foldshot rules Red would win."),
        ("If it were a miss, Red would win (--unseen miss).", "If it were a miss, Red would win."),
        ("Step back, or give them with --corners.", "Step back, or place them yourself."),
        ("If one was lost, give its dot with --add-shot X,Y.", "If one was lost, use “Add a lost shot”."),
        ("If it is one, add it (--add-shot 812,640).", "If it is one, add it."),
        ("Give them in its 1200 by 1600 pixels.", "Drag each handle to a corner of the sheet."),
    ],
)
def test_the_page_names_its_own_controls(said, shown):
    assert for_page(said) == shown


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
def test_no_message_reaches_the_page_with_an_option_in_it(package):
    for path in (Path(referee.__file__).parent / package).rglob("*.py"):
        if path.parent.name == "printing":  # a printed board names the command that makes it again
            continue
        for text in texts(ast.parse(path.read_text("utf-8"))):
            assert not re.search(r"--[a-z]", for_page(text)), path
