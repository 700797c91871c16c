"""`watch`, `score`, `board` and `booklet`. The manual's examples show them at work."""

import pytest

import referee


@pytest.mark.parametrize(
    "call",
    [
        lambda: referee.score([]),
        lambda: referee.score([3]),
        lambda: referee.score("a.jpg", jobs=0),
        lambda: referee.board(shapes="4"),
        lambda: referee.board(level="cruel"),
        lambda: referee.board(generator=99),
        lambda: referee.booklet(rules="chess"),
        lambda: next(referee.watch("a.mp4", unseen="maybe")),
    ],
)
def test_wrong_usage(call):
    with pytest.raises(referee.UsageError):
        call()


def test_a_seed_gives_one_board_and_no_file_is_replaced(tmp_path):
    first, second = (referee.board(seed="x", shapes=4).save(tmp_path / "board.svg") for _ in range(2))
    assert (first.name, second.name, first.read_bytes()) == ("board.svg", "board-2.svg", second.read_bytes())


def test_a_file_that_is_no_photo_is_set_apart(tmp_path):
    (tmp_path / "torn.jpg").write_bytes(b"torn")
    (game,) = referee.score(tmp_path).games
    assert (game.status, game.to_dict()["error"]["code"]) == ("set-apart", "unreadable")


@pytest.mark.parametrize(
    "call",
    [
        lambda: referee.score("a.jpg", roster=3),
        lambda: referee.board(seed=[1]),
        lambda: referee.board(shapes=0).save(3),
        lambda: next(referee.watch(2.5)),
    ],
)
def test_a_value_of_the_wrong_type_is_wrong_usage(call):
    with pytest.raises(referee.UsageError):
        call()
