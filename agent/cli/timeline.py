"""The timeline, for days that are typed as dates or in words."""

import re
from collections.abc import Sequence
from datetime import date, datetime

import click

from agent.cli.display import Columns, plain, quiet, typed
from agent.cli.session import Result, Session, operation, said
from memory import InputError, Settings
from memory.recall.summary.marking import iso_days

ISO_DAY = re.compile(r"\d{4}-\d\d?-\d\d?")
LONGEST = 100  # characters


@operation()
@click.argument("when", nargs=-1)
def timeline(session: Session, when: tuple[str, ...]) -> Result:
    """List what happened or is planned, by date.

    WHEN is words such as "next week" or "March 2026", or a first and a last day as YYYY-MM-DD.
    A first day alone lists all from then on.
    """
    memory = session.caught_up()
    first, last = _days(when, memory.settings)
    facts = memory.timeline(first, last)
    rows = [(typed(iso_days(fact.days), "date"), plain(fact.text)) for fact in facts if fact.days]
    span = iso_days((first, last)) if first and last else ""
    if not rows:
        return said(
            facts, f"Nothing has a date in {span}." if span else "Nothing has a date there."
        )
    return Result(facts, [*([quiet(span)] if span else []), Columns(rows)])


def _days(words: Sequence[str], settings: Settings) -> tuple[date | None, date | None]:
    text = " ".join(words)
    if len(words) <= 2 and all(map(ISO_DAY.fullmatch, words)):
        try:
            first, last, *_ = [*(date(*map(int, word.split("-"))) for word in words), None, None]
        except ValueError as error:
            raise InputError(f"There is no such day as {text}: {error}.") from error
        return first, last
    from memory.extract.dates import find_dates
    from memory.extract.parsing import parse

    # Alone, "May" and "2026" need not be dates.
    for doc in parse([text, f"in {text}"], settings.pipeline) if len(text) <= LONGEST else ():
        found = find_dates(
            doc, datetime.now(), day_first=settings.day_first, country=settings.country
        )
        if found:
            return min(each.first for each in found), max(each.last for each in found)
    raise InputError(f'"{text[:LONGEST]}" is no date. Try "next week", "March" or 2026-03-12.')
