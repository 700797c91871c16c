"""Rosters as spreadsheets save them, and the files that go back to a spreadsheet or a printer."""

import csv
import io
from pathlib import Path

import pytest

from referee.common.errors import UsageError
from referee.storage.records import Decision, Notes, Seat
from referee.tournament.inputs import PileInput
from referee.tournament.own_files import check_files
from referee.tournament.page import report_html
from referee.tournament.pile import Pile
from referee.tournament.roster import read_roster
from referee.tournament.spreadsheet import decode
from referee.tournament.tables import roster_template, standings_csv
from tests.tournament.names import LISTS
from tests.tournament.piles import entry

PLAIN = "Photo,Name 1,Side 1,Name 2,Side 2,Result,Use,Calls\none.jpg,Iñigo,blue,Hélène,red,as played,yes,b1=miss\n"
SEATS = Seat("Iñigo", "blue"), Seat("Hélène", "red")


def source(label, page=None):
    return PileInput(Path("pile", label), label, f"{label}#page={page}" if page else label, page)


@pytest.fixture
def read(tmp_path):
    def match(content, *sources):
        (tmp_path / "roster.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        notes, notices = read_roster(tmp_path / "roster.csv").match(sources or [source("one.jpg")])
        return {index: said for (index, _), said in notes.items()}, notices

    return match


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        *(PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman", "cp850")),
        *(PLAIN.replace(",", separator) for separator in (";", "\t", "|", " , ", "\xa0,")),
        *(PLAIN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,,\n", ",,\n")),
        "Class 7, Friday\n\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("Iñigo", "\u200eIñigo\0"),
        PLAIN.replace("Name 1,Side 1,Name 2,Side 2", "Pupil,Pen,Pupil,Pen"),
        PLAIN.replace("Name", "Student"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.upper().replace("IÑIGO", "Iñigo").replace("HÉLÈNE", "Hélène"),
        PLAIN.replace("Photo,Name 1,Side 1", "File name,player_1,Colour 1").replace("one.jpg", "pile\\One"),
    ],
)
def test_every_way_of_saving_reads_alike(read, content):
    assert read(content)[0] == {0: Notes(SEATS, Decision("as-played"), True, {"b1": "miss"})}


@pytest.mark.parametrize(("name", "encoding"), [("Małgosia", "cp1250"), ("Мария", "cp1251"), ("Søren", "cp1252")])
def test_an_assumed_encoding_is_told(read, name, encoding):
    notes, (notice,) = read(f"photo;top;bottom\none.jpg;{name};Ben".encode(encoding))
    assert notes[0].seats == (Seat(name, "top"), Seat("Ben", "bottom"))
    assert name in notice and "UTF-8" in notice


def test_rows_that_fit_no_one_photo_are_reported(read):
    sources = source("x/1.jpg"), source("y/1.jpg"), source("scan.pdf", 1), source("scan.pdf", 2), source("007.jpg")
    rows = ["gone.jpg", "1.jpg", "y/1.jpg", "scan.pdf page 2", "scan.pdf", "7"]
    notes, notices = read("Title\nphoto,blue\n" + "".join(f"{row},Ana\n" for row in rows), *sources)
    assert set(notes) == {1, 3, 4}
    assert [notice.split()[1] for notice in notices] == ["3", "4", "7"]
    assert "matches no photo" in notices[0] and "fits 2 photos" in notices[1]


@pytest.mark.parametrize("rows", ["one.jpg,Ana,maybe,", "one.jpg,Ana,,b1", "one.jpg,Ana,,\none.jpg,Ben,,"])
def test_what_makes_no_sense_sets_the_game_apart(read, rows):
    faults = read(f"photo,blue,use,calls\n{rows}")[0][0].faults
    assert Pile.of([entry(faults=faults)]).results[0].status == "set-apart"


@pytest.mark.parametrize(("content", "cause"), [(b"", "headings"), (b"Ana,Ben\n", "headings"), (b"PK\3\4", "workbook")])
def test_a_file_that_is_no_roster_is_refused(read, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(content)


def test_a_quote_that_is_not_closed_loses_no_row_in_silence_and_leaves_it_a_roster(read, tmp_path):
    with pytest.raises(UsageError, match="Line 2 opens a quote"):
        read('Photo;Blue;Red\none.jpg;"Ana;Ben\ntwo.jpg;Cy;Di\n')
    with pytest.raises(UsageError, match="is a roster"):
        check_files(None, tmp_path / "roster.csv", None)


@pytest.mark.parametrize("separator", ",;")
def test_standings_do_not_pass_for_a_roster_of_entered_results(read, separator):
    with pytest.raises(UsageError, match="standings"):
        read(standings_csv(Pile.of([entry(label="one.jpg")]), separator))


def test_no_name_becomes_a_formula_or_markup(read):
    seats = Seat('=HYPERLINK("x");=1', "blue"), Seat("<b>Zoë</b>", "red")
    pile = Pile.of([entry(seats=seats, label="@one.jpg")])
    for content in (standings_csv(pile), roster_template(pile)):
        assert content.startswith(b"\xef\xbb\xbf")
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert "<b>Zoë</b>" in cells and not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert read(roster_template(pile, ";"), source("@one.jpg")) == ({0: Notes(seats)}, [])
    page = b"".join(report_html(pile, [None], "<i>")).decode()
    assert "&lt;b&gt;Zoë" in page and "<b>" not in page and "<i>" not in page


def test_a_template_puts_no_side_beside_a_name_whose_half_is_unknown(read):
    seats = Seat("Ana"), Seat("Ben")
    template = roster_template(Pile.of([entry(seats=seats, label="one.jpg")]))
    assert read(template)[0] == {0: Notes(seats)} and b"top (blue) and bottom (red)" in template


def test_names_under_unknown_headings_are_not_lost_in_silence(read):
    (notice,) = read("Photo,Spieler 1,Spieler 2,Result\none.jpg,Ana,Ben,\n")[1]
    assert "no name" in notice and "Name 1" in notice


def test_of_two_columns_with_one_meaning_one_is_used_and_the_other_is_told(read):
    content = "Sheet,Photo,Scan,Blue,Winner,Result\n7,one.jpg,7,Ana,Ana,draw\n"
    notes, notices = read(content, source("one.jpg"), source("007.jpg"))
    assert notes == {0: Notes((Seat("Ana", "blue"),), Decision("draw"))}
    assert [notice.split('"')[1] for notice in notices] == ["Sheet", "Scan", "Winner"]


@pytest.mark.parametrize(
    ("encoding", "names"), [(each, names) for encodings, names in LISTS for each in encodings.split()]
)
def test_a_class_list_in_its_languages_usual_encoding_reads_right(encoding, names):
    text = "Name\r\n" + names.replace(", ", "\r\n")
    assert decode(text.encode(encoding))[0] == text
