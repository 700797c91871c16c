"""The words by which the columns of a class list are known, and the rows of it that name no pupil."""

import re
import unicodedata

from referee.tournament.seats import folded

_WHO = "(?:student|pupil|player|learner|child|participant|member|candidate|legal|preferred)?s?"
_OF_WHOM = "(?:del?l?(?:alumn|estudiante|eleve|alun)\\w*|desschulers|leerling)?"
_HEADINGS = {
    "first": rf"{_WHO}(?:(?:first|given|fore|christian)names?|first)|preferredname|vornamen?|rufname|prenoms?"
    "|voornaam|roepnaam|fornamn|fornavn|etunimi|imie|imiona|jmeno|keresztnev|имя|名",
    "last": rf"{_WHO}(?:(?:last|family|sur|long)name|last)|nachname|familienname|langname|nomdefamille|apellidos?"
    "|primerapellido|cognome|sobrenome|apelido|achternaam|efternamn|e[ft]ternavn|sukunimi|nazwisko|prijmeni"
    "|apellido1|vezeteknev|фамилия|姓",
    # Beside a first name, each of these is a last name; and beside a last name, a first.
    "name": rf"{_WHO}(?:(?:full|display)?names?)?|(?:full)?nameof(?:the)?{_WHO}"
    rf"|(?:nom|nombres?|nome|naam|namn|navn|nimi)(?:complet[oa]?)?{_OF_WHOM}"
    "|nomet?prenom|nomprenom|apellidosynombres?|nombreyapellidos?|cognomeenome|imieinazwisko|namevorname"
    "|eleves?|schuler(?:in|innen)?|alumn[oa]s?|estudiantes?|alun+[oa]s?|leerling|фио|姓名|氏名|名前|이름",
    "group": r"class|form|reg(?:group)?|group|year(?:group)?|grade|homeroom|section|klass?e?(?:name)?|classe|grupo"
    "|curso|turma|klasa|класс",
    # These name no pupil, but they show that their row is one of headings.
    "other": rf"{_WHO}(?:gender|sex|id|number|email(?:address)?|dob|dateofbirth)|geschlecht|sex[eo]|subject|comments?"
    "|notes|(?:parent|guardian|teacher|tutor)s?(?:name)?",
}
# What a list says of a pupil beside their name.
TRAIT = "(?:fe)?male|boy|girl|yes|no|present|absent|männlich|weiblich|fille|garçon|(?:masculin|f[eé]m[ie]nin)o?"
SUFFIX = re.compile(r"(?i:[js]r|jnr|snr)\.?|II|III|IV")
NOT_A_PUPIL = re.compile(
    r"(?:(?:class|grand|overall) )?"
    r"(?:(?:totals?|average|avg|median|minimum|maximum)\b.*|(?:sum|count|mean)\W*)"
    r"|(?:max\.? |possible )?(?:points?|marks|score)(?: possible)?|out of|(?:due )?date|weight"
    r"|test student|student test|pupils|students|players"
    r"|(?:summe|gesamt|anzahl|durchschnitt|mittelwert|moyenne|effectif)\b.*"
    r"|(?:promedio|totale|totaal|gemiddelde|razem|итого)\b.*"
    r"|(?:teacher|tutor|lehrer(?:in)?|professeure?|profesora?|room|subject|school|class|date|printed)\s?:.*"
)
# Between the pupils too.
SECTION = re.compile(
    r"(?:boys|girls|(?:class|klasse|classe|clase|form|year|grade|period|group) \d{1,2} ?[a-z]?):?"
    r"|(?:page|seite) \d+ ?(?:of|von|/) ?\d+"
)
# Only above the pupils or below them. A namesake's number, as in "Ben 2" or "Ben (7A)", is no such sign.
TITLE = re.compile(
    r"\b(?:class|klasse|classe|clase|form|year|grade|period|group|room|page|seite) \d|\b\d{1,2}[a-z]\b(?!\))"
    r"|\d{4}|\d[./:-]\d|^\d+ \w|:|\b(?:list|roster|register|school|academy|club|liste|klassenliste)\b"
    r"|\b(?:class|term|semester|tournament|\w*turnier|tournoi|torneo|league|lista de|schülerliste)\b"
    r"|\b(?:names|pupils|students|players)\b"
)


def heading_of(cell: str) -> str | None:
    """Say what a heading stands over: "first", "last" or whole "name", a pupil's "group", or some "other" fact."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", folded(cell)).replace("ı", "i")))
    word = unicodedata.normalize("NFC", letters)
    return next((key for key, form in _HEADINGS.items() if word and re.fullmatch(form, word)), None)
