from datetime import datetime

from memory import Settings
from memory.extract.dates import find_dates
from memory.extract.parsing import parse

THURSDAY = datetime(2026, 3, 12, 10)


def dates_in(text, at=THURSDAY, **options):
    return find_dates(parse([text], Settings().pipeline)[0], at, **options)


def written(date):
    return str(date.first) if date.first == date.last else f"{date.first}..{date.last}"
