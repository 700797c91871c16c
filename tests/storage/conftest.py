import pytest

from referee import vision
from referee.service.library import Library
from referee.tournament.piles import Piles
from tests.storage import keeping


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(vision, "read", keeping.read)
    monkeypatch.setattr("referee.profile.store.data_folder", lambda: tmp_path / "home")
    return Library(tmp_path / "data")


@pytest.fixture
def piles(library):
    return Piles(library)
