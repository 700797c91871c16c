"""What is printed: within a printer's margins, with a true QR code, and with the way to make it again."""

import io
import re
import shlex
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from calibration.render.printed_board import scan
from referee.cli import main
from referee.game.printed import CODES
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, RULE_SETS
from referee.play.seeds import seed_key
from referee.report.printing import drawings, formats
from referee.report.printing.board import recipe
from referee.report.printing.order import Order, booklet, one_board
from referee.report.printing.page import Words

pytestmark = pytest.mark.slow

AWKWARD = '</text>&"Żółć" 教室 مرحبا 🎲 \x07\udcff ' + "long " * 100


def text_of(pdf: bytes, index: int = 0) -> str:
    with pypdfium2.PdfDocument(pdf) as document:
        return " ".join(document[index].get_textpage().get_text_bounded().split())


@pytest.fixture
def referee(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.mark.parametrize(("rules", "paper", "count"), [("fold-to-fire", "a4", 0), ("foldshot-digital", "letter", 2)])
def test_a_booklet_has_its_pages_and_keeps_inside_a_printers_margins(rules, paper, count):
    printout = booklet(Order(AWKWARD, RULE_SETS[rules], count, paper))
    pdf = formats.pdf(printout.pages)
    assert [page.title for page in printout.pages[1:]] == [*(f"Board {n}" for n in range(1, 26)), "Score sheet"]
    assert RULE_SETS[rules].hit_rule[1:] in text_of(pdf)
    assert ("no-play zones" in text_of(pdf)) != RULE_SETS[rules].level_fold
    for index in (0, 1, 9, 17, 25, 26):
        page = printout.pages[index]
        ElementTree.fromstring(formats.svg(page).encode())
        rows, columns = np.nonzero(scan(pdf, index, 2).min(axis=2) < 250)
        width, height = page.size_mm
        assert min(columns.min() / 2, width - columns.max() / 2) >= 9.5
        assert min(rows.min() / 2, height - rows.max() / 2) >= 12.5


def test_a_booklet_with_no_shapes_asks_for_smaller_and_smaller_ones():
    pages = booklet(Order("own", FOLDSHOT, 0, "a4")).pages[1:-1]
    widths = [int(re.findall(r"about (\d+) mm across", formats.svg(page))[0]) for page in pages]
    assert widths == sorted(widths, reverse=True) and len(set(widths)) == 3


@pytest.mark.parametrize("code", CODES, ids=lambda code: code.text)
def test_any_qr_reader_gets_the_rules_and_the_paper(code):
    page = one_board(Order("code", RULE_SETS[code.rules], 0, code.paper), "easy", 0).pages[0]
    corner = scan(formats.pdf([page]), 0, 6)[: 33 * 6, -32 * 6 :]
    assert cv2.QRCodeDetector().detectAndDecode(corner)[0] == code.text


def test_the_codes_look_as_they_do_on_boards_already_printed():
    assert [code.text.split()[1:] for code in CODES] == [[r, p] for r in ("FTF", "FS", "FSD") for p in ("A4", "LETTER")]
    rows = [int("".join(map(str, code.modules()[15])), 2) for code in CODES]
    assert rows == [1066809, 1067346, 1070903, 1071094, 1068971, 1064967]


@pytest.mark.parametrize(
    ("rules", "calls"),
    [
        ("fold-to-fire", "Hit Hit Hit Miss"),
        ("foldshot", "Hit Miss Miss Miss"),
        ("foldshot-digital", "Hit Hit Miss Miss"),
    ],
)
def test_the_drawn_examples_are_called_by_the_rules(rules, calls):
    words = [next(i.text for i in drawing if isinstance(i, Words)) for drawing in drawings.examples(RULE_SETS[rules])]
    assert words == calls.split()


@pytest.mark.parametrize("seed", [["--seed", "Café 教室"], ["--seed", "plain-7"], ["--seed=-1a"], []])
def test_the_command_on_a_board_makes_it_again(referee, tmp_path, seed):
    assert referee("board", *seed, "--shapes", "3", "--level", "hard", "--paper", "Letter", "--out", "a.pdf")[0] == 0
    first = (tmp_path / "a.pdf").read_bytes()
    printed = text_of(first).partition("referee board ")[2]
    assert referee("board", *shlex.split(printed), "--out", "b.pdf")[0] == 0
    assert "simulated player" in text_of(first)
    assert np.array_equal(*(scan(pdf, 0, 2)[: 248 * 2] for pdf in (first, (tmp_path / "b.pdf").read_bytes())))


@pytest.mark.parametrize(("seed", "as_key"), [("summer-l", True), ("Ill", True), ("lemon-seal-101", False)])
def test_a_seed_that_could_be_misread_is_printed_as_its_key(seed, as_key):
    (dealt,) = one_board(Order(seed, FOLDSHOT, 0, "a4"), "easy", None).deals
    assert recipe(dealt)[1] == f"--seed {seed_key(seed) if as_key else seed}"


@pytest.mark.parametrize(("out", "saved"), [("~/b.svg", "home/b.svg"), ("term.2/", "term.2/board-s.pdf")])
def test_out_means_what_it_would_in_a_shell(referee, tmp_path, monkeypatch, out, saved):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert referee("board", "--seed", "s", "--shapes", "0", f"--out={out}")[0] == 0
    assert list(tmp_path.glob("*/*")) == [tmp_path / saved]


def test_each_format_has_the_papers_size_and_no_file_is_overwritten(referee, tmp_path):
    for name in ("b.svg", "b.PNG", "b.pdf", "b.pdf", "folder"):
        assert referee("board", "--seed", "s", "--shapes", "2", "--out", name)[0] == 0
    assert ElementTree.parse(tmp_path / "b.svg").getroot().get("width") == "210mm"
    picture = Image.open(io.BytesIO((tmp_path / "b.PNG").read_bytes()))
    assert picture.width / picture.info["dpi"][0] * 25.4 == pytest.approx(210, abs=0.2)
    assert len({(tmp_path / name).read_bytes() for name in ("b.pdf", "b-2.pdf", "folder/board-s.pdf")}) == 1


def test_a_booklet_needs_no_options(referee, tmp_path):
    status, out, _ = referee("booklet")
    (path,) = tmp_path.glob("booklet-*.pdf")
    assert status == 0 and path.name in out and FOLD_TO_FIRE.title in text_of(path.read_bytes())
    assert text_of(path.read_bytes(), 26).startswith("Score sheet")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("board", "--shapes", "40"), 2, "fits 2 to 12"),
        (("board", "--generator", "2"), 2, "no generator 2"),
        (("booklet", "--out", "b.png"), 2, "Give a .pdf file"),
        (("board", "--out", "taken/b.pdf"), 1, "a file is in the place of its folder"),
        (("board", "--out", "b" * 300 + ".pdf"), 1, "cannot be saved"),
    ],
)
def test_a_wrong_request_is_explained_and_writes_nothing(referee, tmp_path, arguments, status, words):
    (tmp_path / "taken").touch()
    found, out, err = referee(*arguments)
    assert (found, out) == (status, "") and words in err
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
