import os

import pytest

from referee.common.files import save_new
from referee.report.encoding import stem_for


def refuse_links(*_):
    raise PermissionError


@pytest.mark.parametrize("link", [os.link, refuse_links])
def test_an_existing_file_is_never_replaced(tmp_path, monkeypatch, link):
    monkeypatch.setattr(os, "link", link)
    for content in (b"one", b"two", b"three"):
        save_new(content, tmp_path / "new" / "game.png")
    found = {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()}
    assert found == {"game.png": b"one", "game-2.png": b"two", "game-3.png": b"three"}


@pytest.mark.parametrize(
    ("source", "stem"),
    [
        ("a/b/Игра 1.HEIC", "Игра 1"),
        (".hidden.jpg", "hidden"),
        ("a\nb\udcff.png", "a_b_"),
        ("x" * 250, "x" * 50),
        ("", "photo"),
    ],
)
def test_a_picture_is_named_after_its_photo(source, stem):
    assert stem_for(source) == stem
