"""`watch`, `score`, `board`, `booklet` and `Tournament`. The manual's examples show them at work."""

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


def test_a_tournaments_steps(tmp_path):
    cup = referee.Tournament.new("Cup", ["Ana", " Ben", "Ana"], rounds=2, shapes=0, data=tmp_path)
    cup.player("Ana (2)", rename="Cy")
    cup.player("Dee", "joins")
    cup.pair()
    assert cup.unpair()["round"] == 0
    first, second = cup.pair()["matches"]
    assert cup.swap(first["A"], second["A"])["matches"][0]["A"] == second["A"]
    (tmp_path / "torn.jpg").write_bytes(b"torn")
    assert [each["error"]["code"] for each in cup.add(tmp_path / "torn.jpg")] == ["unreadable"]
    cup.result(1, second["A"], forfeit=True)
    cup.result(2, "draw")
    assert cup.set(rounds=1)["over"]
    table = referee.Tournament("cup", data=tmp_path).standings(csv=tmp_path / "out")
    assert [line["points"] for line in table["standings"]] == [2, 1, 1, 0]
    assert table["files"] == [str(tmp_path / "out" / "results.csv")]


@pytest.mark.parametrize(
    "step",
    [
        lambda cup, data: referee.Tournament.new("CUP", ["Cy", "Di"], data=data),
        lambda cup, data: referee.Tournament.new("Plate", [1, 2], data=data),
        lambda cup, _: cup.pair(boards="boards.docx"),
        lambda cup, _: cup.round(),
        lambda cup, _: cup.add([None]),
        lambda cup, _: cup.player("Ana", "naps"),
        lambda cup, _: cup.credit("a.jpg", 1, "blue=Ana"),
    ],
)
def test_a_wrong_step_is_wrong_usage_and_changes_nothing(tmp_path, step):
    cup = referee.Tournament.new("Cup", ["Ana", "Ben"], data=tmp_path)
    before = cup.standings()
    with pytest.raises(referee.UsageError):
        step(cup, tmp_path)
    assert cup.standings() == before
