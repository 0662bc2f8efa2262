"""Read the times in a file, in whichever form it writes them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from memory.files.readers.records import BadRowError, Record, is_blank, show
from memory.lang import wordlists

DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([-/.]) ?(\d{1,2}) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
NO_TIME = frozenset(("null", "none", "n/a", "na", "nan", "nat", "#n/a", "-", "\\n"))
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
ORDER_FIX = "Say which with --day-first or --month-first (`day_first` in Python)."


def day_comes_first(records: Iterable[Record]) -> bool:
    """The order that the file's own dates show, as 25/03/2026 does. It is never guessed."""
    proofs: dict[bool, Record] = {}
    open_case = None
    for record in records:
        found = DAY_AND_MONTH.search(record.at) if isinstance(record.at, str) else None
        if not found:
            continue
        left, right = int(found[1]), int(found[3])
        if (left > 12) != (right > 12):
            proofs.setdefault(left > 12, record)
        elif left != right and left <= 12:
            open_case = open_case or record
    if len(proofs) == 2:
        first, second = proofs.values()
        raise BadRowError(
            second.where,
            f"{show(second.at)} has its day and month in another order than {show(first.at)} on "
            f"{first.where}. Write all dates one way, such as 2026-03-25.",
        )
    if open_case and not proofs:
        problem = f"{show(open_case.at)} could have the day or the month first. {ORDER_FIX}"
        raise BadRowError(open_case.where, problem)
    return True in proofs


def read_time(record: Record, day_first: bool) -> datetime | None:
    written = " ".join(str(record.at).split()).removeprefix("'")
    if is_blank(record.at) or written.lower() in NO_TIME:
        return None
    try:
        at = from_number(written) if NUMBER.fullmatch(written) else from_text(written, day_first)
        if not 1900 <= at.year < 2200:
            raise ValueError("out of range")
        at.utcoffset()  # refuses an offset of a day or more
    except (ValueError, ArithmeticError, OSError) as error:
        order = f" with the {'day' if day_first else 'month'} first"
        raise BadRowError(
            record.where,
            f"{show(record.at)} is not a date{order if DAY_AND_MONTH.search(written) else ''}. "
            "Write it like 2026-03-25 14:30 or 2026-03-25T14:30+01:00, or leave it empty.",
        ) from error
    return at


def from_number(written: str) -> datetime:
    if len(written) in (8, 14) and written.isdigit() and written.startswith(("19", "20")):
        return datetime.strptime(written.ljust(14, "0"), "%Y%m%d%H%M%S")
    number = float(written.replace(",", "."))
    if 20_000 <= number < 80_000:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
    if not 1e8 <= number < 1e20:
        raise ValueError("no Unix time")
    while number >= 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    # It has no zone, and "yesterday" was the user's yesterday, so take this machine's.
    return datetime.fromtimestamp(number, UTC).astimezone()


def from_text(written: str, day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    from dateutil import parser

    if found := DAY_AND_MONTH.search(written):
        if int(found[3 if day_first else 1]) > 12:
            raise ValueError("the other order")
        written = written.replace(found[0], found[0].replace(" ", ""))
    # dateutil reads "GMT+1" the POSIX way, as an hour behind. JavaScript adds the zone's name.
    written = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \([A-Za-z ]+\)$", "", written[:100])
    # It also fills in what is missing, so two different fillings show whether anything was.
    one, other = (
        parser.parse(written, default=filling, dayfirst=bool(found) and day_first, tzinfos=zone)
        for filling in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if one.date() != other.date():
        raise ValueError("not a whole date")
    return one


def zone(name: str | None, seconds: int | None) -> tzinfo | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if name is None:
        return None
    hours = wordlists.load("file_fields")["zones"].get(name)
    if hours is None:
        raise ValueError("unknown zone")
    return timezone(timedelta(hours=hours))
