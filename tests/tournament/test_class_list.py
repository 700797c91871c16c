"""Class lists as people type them and as schools' systems export them."""

import io
import json

import openpyxl
import pytest

from referee.cli import main
from referee.common.errors import UsageError
from referee.storage.records import Seat
from referee.tournament.roster import read_roster
from referee.tournament.rounds.class_list import read_class_list, told_apart

NAMES = ("Ana Núñez", "Ben Lee", "Mei Chen")


def rows(form):
    """A line for each pupil, in which {f} and {l} are the first and last names, and {n} is their number."""
    return "".join(form.format(f=name.split()[0], l=name.split()[1], n=n) + "\n" for n, name in enumerate(NAMES, 1))


def workbook(*sheets):
    book = openpyxl.Workbook()
    for sheet, table in zip([book.active, *(book.create_sheet() for _ in sheets[1:])], sheets, strict=True):
        for row in table:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (rows("{f} {l}"), 0),
        (rows("{n}. {f}  {l}\r\n"), 0),
        (rows("{n} - {l}, {f}"), 0),
        (", ".join(NAMES), 0),
        ("Ana Núñez, Ben Lee\nMei Chen", 0),
        (rows("{f}\t{l}"), 0),
        (rows("{f} {l}\t7B\tF"), 0),
        (rows("{n};{f};{l};F"), 0),
        ("Name\n" + rows("{f} {l}"), 0),
        ("Year 6 Otters\n" + rows("{l}, {f}"), 1),
        ("Otters\n\n" + rows("{f} {l}") + "3 pupils", 2),
        ("Hill School, 7B\n\nID;Surname;Forename;Email\n" + rows("{n};{l};{f};{f}@b.example"), 1),
        ("Pupils\nSurname,Forename\n" + rows("{l},{f}") + "Printed 03/09/2026,", 2),
        ("sep=,\nStudent Name,Class\n" + rows('"{f} {l}",7B') + ",\n", 0),
        ("Name,Surname\nAna,Núñez\nBen Lee,Lee\nMei,Chen", 0),
        ("Student,Name\n" + rows("100{n},{f} {l}"), 0),
        ("Preferred name,Legal Forename,Legal Surname\n,Ana,Núñez\nBen,Benjamin,Lee\n,Mei,Chen", 0),
        (
            "Student,ID,Login,Essay\n  Points Possible,,,20\n"
            + rows('"{l}, {f}",70{n},p{n},9')
            + '"Student, Test",1,,',
            2,
        ),
        ("Surname,First name,E-mail,Test\nDue,,,5 May\nWeighting,,,2\n" + rows("{l},{f},{f}@b.example,7"), 2),
        ("Pupil,Score\n" + rows("{f} {l},3") + "Class average,3\nTOTAL,9", 2),
        ("name\tlongName\tforeName\tklasse.name\n" + rows("pupil{n}\t{l}\t{f}\t5a"), 0),
        ("Nr.;Name;Vorname\n" + rows("{n};{l};{f}") + ";Anzahl: 3;", 1),
        ("Classe 6e2\nNOM;Prénom;Né(e) le\n" + rows("{l};{f};0{n}/01/2015"), 1),
        ("N.º;Apellidos y nombre\n" + rows("{n};{l}, {f}"), 0),
        ("Lp.;Nazwisko;Imię\n" + rows("{n};{l};{f}"), 0),
        ("Namba,Jina la kwanza,Jina la ukoo\n" + rows("{n},{f},{l}"), 1),
        ("Name\n" + rows("{l}, {f}"), 0),
        ("No,Name of pupil,Parent\n" + rows("{n},{f} {l},Jo"), 0),
        ("Nombre,Apellido 1\n" + rows("{f},{l}"), 0),
        (rows("{f} {l} <{f}@b.example>").replace("\n", "; "), 0),
        ("No,Name,,No,Name\n1,Ana Núñez,,3,Mei Chen\n2,Ben Lee,,,", 0),
        ("Class 7A\nAna Núñez\nBen Lee\nPage 1 of 2\nClass 7B\nGirls\nMei Chen", 4),
        ("Name,ID,Email\nAna Núñez,101,a@b.example\nBen Lee,102,b@b.example\nMei Chen,,", 0),
        ("Name,Subject,Mark\n" + rows("{f} {l},Maths,{n}\n{f} {l},Art,7"), 1),
        ("Student,ID,Section\n" + rows("{f} {l},70{n},7B Art") + "Ben Lee,702,7B Music", 1),
        (rows("{f},{l},Maths") + rows("{f},{l},Art") + rows("{f},{l},Music"), 1),
        ("Name,Address\n" + rows('"{l}, {f}","{n} Hill Road\nLeeds"'), 0),
        ("Jina,Ukoo,Jinsia\n" + rows("{f},{l},F"), 1),
        ("Teacher,Kid,Gender\n" + rows("Mr {f}son,{f} {l},Unknown"), 1),
        ("Darasa:,Otters\nMwalimu:,Jo Fox\nNamba,Jina,Ukoo\n" + rows("{n},{f},{l}"), 3),
        ("Pupil's name,Member number\n" + rows("{f} {l},{n}"), 0),
        ("Otters,\n" + rows("{f},{l}"), 1),
        ("Otters\nJo Fox\n" + rows("{f} {l};Red\n{f} {l};Blue"), 3),
        ("Autumn tournament\nMrs Fox's class\n" + rows("{f} {l}"), 2),
    ],
)
def test_a_class_list_gives_its_names_and_says_what_it_left_out(text, left_out):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        found = read_class_list(text.encode(encoding))
        assert (found.names, len(found.left_out)) == (NAMES, left_out)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana, Ben, Cy\nDee, Eli", "Ana|Ben|Cy|Dee|Eli"),
        ("Fox, Jo\nKing, Sam, Jr.\nPo, Di", "Jo Fox|Sam King Jr.|Di Po"),
        ("Max\nBen\nBen 2\nSam Lee (7A)", "Max|Ben|Ben 2|Sam Lee (7A)"),
        ("Group 1\nGroup 2", "Group 1|Group 2"),
        ("Player 1\nPlayer 2", "Player 1|Player 2"),
        ("First name,Last name,Form\nSam,Lee,7A\nSam,Lee,7B\nJo,Fox,7A", "Sam Lee (7A)|Sam Lee (7B)|Jo Fox"),
        ("姓名\n王芳\n李明", "王芳|李明"),
        ("Al Fox\nBo Lee,7B\nCy Calliste,7B", "Al Fox|Bo Lee|Cy Calliste"),
        ("Ana,Female\nBen,Male", "Ana|Ben"),
        ("Ana, Female\nBen, male\nCy, Boy", "Ana|Ben|Cy"),
        ("Al, Oak\nBo, Elm\nCy, Oak\nDi, Elm\nEd, Oak\nJo, Elm", "Al|Bo|Cy|Di|Ed|Jo"),
        ("Name,Mark\nSam,3\nSam,3\nJo,4", "Sam|Sam|Jo"),
        ("Name,ID,Subject\nSam,101,Art\nSam,101,PE\nSam,102,Art\nJo,103,Art\nJo,103,PE", "Sam|Sam|Jo"),
        ("Name,Form,Subject\nSam,7A,Art\nSam,7A,PE\nSam,7B,Art\nJo,7A,Art\nJo,7A,PE", "Sam (7A)|Sam (7B)|Jo"),
        ("Al\nBo\n\nCy\nDi\nEd", "Al|Bo|Cy|Di|Ed"),
        ("Otters\nMrs Fox\n\nAl\nBo\nCy\nDi\nEd\nJo\nKi\nLu\nMo", "Al|Bo|Cy|Di|Ed|Jo|Ki|Lu|Mo"),
        ('"Bo" Lee\nAna "Ace" Fox', 'Bo Lee|Ana "Ace" Fox'),
    ],
)
def test_names_that_are_easily_misread(text, names):
    assert read_class_list(text).names == tuple(names.split("|"))


@pytest.mark.parametrize("later", ["Mei Chen,7B", '"Chen, Mei","7B"', ""])
def test_a_quote_that_is_not_closed_is_pointed_out(later):
    with pytest.raises(UsageError, match="Line 3 opens a quote before “Lee, Ben"):
        read_class_list(f'Name,Class\r\nAna Núñez,7B\r\n"Lee, Ben,7B\r\n{later}')


def test_one_very_wide_row_is_refused_before_the_others_are_padded_to_it():
    with pytest.raises(UsageError, match="columns"):
        read_class_list("Name" + ",1" * 2000 + "\n" + rows("{f} {l}"))


def test_namesakes_get_numbers():
    assert told_apart(["Jo", "jo"], ["JO"]) == ["Jo (2)", "jo (3)"]


def test_a_workbook_is_read_as_a_class_list_and_as_a_roster(tmp_path):
    pupils = [[number, *name.split()[::-1]] for number, name in enumerate(NAMES, 1)]
    assert (
        read_class_list(workbook([["Notes"]], [["7B"], [], ["No", "Last name", "First name"], *pupils])).names == NAMES
    )
    (path := tmp_path / "roster.xlsx").write_bytes(workbook([["Photo", "Blue", "Red"], [7, "Ana", "Ben"]]))
    (row,) = read_roster(path).rows
    assert (row.photo, row.notes.seats) == ("7", (Seat("Ana", "blue"), Seat("Ben", "red")))


def test_the_teacher_sees_the_names_first_and_can_choose_the_columns(tmp_path, capsys):
    (path := tmp_path / "class.csv").write_text(rows("{l},{f}") + "Total,3", "utf-8")
    assert main(["tournament", "names", str(path)]) == 0
    assert "Núñez Ana" in (said := capsys.readouterr().out) and "Left out: Total, 3" in said and "--columns 1,2" in said
    assert (
        main(["tournament", "new", "7B", "--players", str(path), "--columns", "2,1", "--json", "--data", str(tmp_path)])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["players"] == list(NAMES)
    assert main(["tournament", "names", str(path), "--columns", "3"]) == 2


@pytest.mark.parametrize("content", [b"a\n" * 10**6, b"a," * 10**6, b"PK\x03\x04 torn", b"%PDF-1.7"], ids=range(4))
def test_what_is_no_class_list_is_refused_before_it_is_parsed(content, monkeypatch):
    monkeypatch.delattr("referee.tournament.rounds.class_list.decode")
    with pytest.raises(UsageError):
        read_class_list(content)
