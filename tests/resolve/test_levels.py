"""Each level and veto that the names alone decide, on literal values."""

import pytest

from memory.resolve.names.levels import Level, Veto
from memory.resolve.names.people import compare_people
from memory.resolve.names.things import compare_things
from memory.resolve.names.words import form_of

# The new name, the known names, and the verdict.
PEOPLE = [
    ("ZOE lindqvist", "Zoë Lindqvist", Level.SAME),
    ("Soo-jin Baek", "Soojin Baek", Level.SAME),
    ("Mueller", "Müller", Level.TRANSLITERATION),
    ("Mohammed", "Muhammad", Level.TRANSLITERATION),
    ("Наталья", "Natalya", Level.SAME),
    ("Okoro Tamsin", "Tamsin Okoro", Level.REORDERED),
    ("Tamsin", "Tamsin Okoro/Tamsin", Level.USED_BEFORE),
    ("Tamsin", "Tamsin Okoro", Level.GIVEN_NAME),
    ("Okoro", "Tamsin Okoro", Level.SURNAME),
    ("Hale", "Tamsin Okoro-Hale", Level.SURNAME),
    ("Tamsin Okoro", "Tamsin Jane Okoro", Level.SHORTENING),
    ("Tamsin Okoro", "Tamsin", Level.FULLER),
    ("T. Okoro", "Tamsin Okoro", Level.INITIALS),
    ("Tamsin O", "Tamsin Okoro", Level.INITIALS),
    ("Bob Quill", "Robert Quill", Level.NICKNAME),
    ("Teo", "Teodor", Level.NICKNAME),
    ("Benny", "Benedetta", Level.NICKNAME),
    ("Tamisn", "Tamsin Okoro", Level.TYPO),
    ("Lindqvst", "Zoë Lindqvist", Level.TYPO),
    ("Jane", "Tamsin Jane Okoro", Level.FRAGMENT),
    ("Torvi", "Torli", Level.SIMILAR),
    ("Walter Penhale Jr.", "Walter Penhale", Level.NUMBERED),
    ("Daniela Moreno", "Daniel Moreno", Veto.GIVEN_NAMES),
    ("Anne Whitlock", "Joanne Whitlock", Veto.GIVEN_NAMES),
    ("राना शर्मा", "रीना शर्मा", Veto.GIVEN_NAMES),
    ("Ilse Marchetti", "Ilse Brandvold", Veto.SURNAMES),
    ("Walter Penhale Jr.", "Walter Penhale Sr.", Veto.GENERATIONS),
    ("Samantha", "Samuel", None),
    ("Daniel", "Danielle", None),
    ("Paul", "Pauline", None),
    ("Emma", "Emily", None),
    ("Mary", "Martha", None),
    ("Izzie", "Isabella", Level.NICKNAME),
    ("Jonesy", "Tamsin Jones", Level.NICKNAME),
    ("Jenifer", "Jennifer", Level.TYPO),
    ("Oscar", "Oskar", Level.SIMILAR),
    ("JL", "Jean-Luc Quill", Level.INITIALS),
    ("Mary Kate", "Mary-Kate Quill", Level.GIVEN_NAME),
    ("Okoro-san", "Tamsin Okoro", Level.SURNAME),
    ("Mario", "Maria", None),
    ("한지우", "한지수", None),
]
ORGANIZATIONS = [
    ("BRINDLE Corporation", "Brindle Corp", Level.SAME),
    ("Quill and Sable", "Quill & Sable GmbH", Level.SAME),
    ("Tartu University", "University of Tartu", Level.REORDERED),
    ("Harlow", "Harlow Freight", Level.SHORTENING),
    ("HTA", "Harlow Transit Authority", Level.ACRONYM),
    ("Harlow Transit Authority", "HTA", Level.ACRONYM),
    ("Mass General", "Massachusetts General Hospital", Level.ACRONYM),
    ("Q&S", "Quill & Sable", Level.ACRONYM),
    ("FT", "Fenwick Trading", Level.ACRONYM),
    ("UMich", "University of Michigan", Level.ACRONYM),
    ("Bright Path", "BrightPath Learning", Level.SHORTENING),
    ("Veltirx", "Veltrix", Level.TYPO),
    ("Sable", "Quill & Sable", Level.INNER),
    ("Brindle Bank", "Brindle", Level.LONGER),
    ("Trust", "Harlow Rivers Trust", Level.FRAGMENT),
    ("Fenwick Fund 2", "Fenwick Fund II", Level.TRANSLITERATION),
    ("Fenwick Fund II", "Fenwick Fund", Level.NUMBERED),
    ("Fenwick Fund III", "Fenwick Fund II", Veto.NUMERALS),
    ("Norway", "Norway Freight", None),
    ("N700", "N600", None),
    ("QVRB", "QVRA", None),
    ("Harlow Dental", "Harlow Freight", None),
]
PLACES = [
    ("NYC", "New York City", Level.OTHER_NAME),
    ("Bombay", "Mumbai", Level.OTHER_NAME),
    ("Newcastle", "Newcastle upon Tyne", Level.SHORTENING),
    ("TX", "Texas", Level.OTHER_NAME),
    ("Merthyr", "Merthyr Tydfil", Level.SHORTENING),
    ("Tahoe", "Lake Tahoe", Level.SHORTENING),
    ("York", "New York", Veto.PLACES),
    ("Harrow", "North Harrow", Veto.PLACES),
    ("South Harrow", "North Harrow", None),
    ("Australia", "Austria", None),
]


@pytest.mark.parametrize(("new", "known", "verdict"), PEOPLE)
def test_people(new, known, verdict):
    assert compare_people(form_of(new, "person"), tuple(known.split("/"))) is verdict


@pytest.mark.parametrize(
    ("type", "new", "known", "verdict"),
    [*(("organization", *row) for row in ORGANIZATIONS), *(("place", *row) for row in PLACES)],
)
def test_things(type, new, known, verdict):
    assert compare_things(form_of(new, type), (known,), type) is verdict
