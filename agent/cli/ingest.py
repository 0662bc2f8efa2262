"""The command that remembers the messages in a file or folder."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click
from rich.text import Text

from agent.cli.display import console, count, plain, quiet
from agent.cli.refining import then_refined
from agent.cli.session import NO, OK, Result, Session, operation
from memory.files.report import IngestReport, Skipped

MOST_NAMED = 20  # errors and speakers; --json has them all
MOST_PLACES = 3


@operation()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--format", help="The file's format, where its name and content don't tell.")
@click.option("--day-first/--month-first", default=None, help="How to read times like 01/02/2026.")
@click.option("--me", metavar="NAME", help="Which of a chat's speakers you are.")
@click.option("--dry-run", is_flag=True, help="Say what would be added, and add nothing.")
def ingest(
    session: Session,
    file: Path,
    format: str | None,
    day_first: bool | None,
    me: str | None,
    dry_run: bool,
) -> Result:
    """Remember the messages in a file or folder.

    It reads the exports of ChatGPT, Claude, WhatsApp, Telegram and Slack, pasted conversations
    with an assistant, Markdown notes, text (a message a line), JSON Lines and CSV. Run it again to
    resume: nothing is added twice.
    """
    from rich.progress import MofNCompleteColumn, Progress

    out, reports = console(stderr=True), list[IngestReport]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=out, transient=True, disable=not out.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        session.memory.ingest(
            file,
            format=format,
            day_first=day_first,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            me=me,
            dry_run=dry_run,
            report=reports.append,
        )
    [report] = reports
    view = [*_counts(report), *_skipped(report), *_speakers(report)]
    parked = 0 if dry_run else session.memory.stats()["parked"]
    if parked:
        view.append(plain(f"{parked:,} could not be read: see {session.spelt('stats')}."))
    done = Result(asdict(report) | {"parked": parked}, view, NO if parked or report.errors else OK)
    return done if dry_run else then_refined(session, done)


def _counts(report: IngestReport) -> Iterator[Text]:
    read = ", ".join(f"{count(files, 'file')} as {name}" for name, files in report.formats.items())
    yield plain(f"Read {read}.")
    replies = f" and {count(report.replies, 'reply', 'replies')}" if report.replies else ""
    known = f" Already stored: {report.known:,}." if report.known else ""
    verb = "Would add" if report.dry_run else "Added"
    yield plain(f"{verb} {count(report.added, 'message')}{replies}.{known}")
    if report.made_own:
        verb = "Would make" if report.dry_run else "Made"
        yield plain(f"{verb} {count(report.made_own, 'stored message')} of {report.me} your own.")


def _skipped(report: IngestReport) -> Iterator[Text]:
    if not report.skipped:
        return
    yield plain(f"{'Would skip' if report.dry_run else 'Skipped'} {len(report.skipped):,}:")
    groups: dict[str, list[Skipped]] = defaultdict(list)
    for one in report.skipped:
        if not one.is_error:
            groups[one.reason].append(one)
    for reason, group in groups.items():
        places = "; ".join(one.where for one in group[:MOST_PLACES])
        more = "; …" if len(group) > MOST_PLACES else ""
        yield plain(f"  {len(group):,} × {reason} ") + quiet(f"({places}{more})")
    errors = report.errors
    for one in errors[:MOST_NAMED]:
        yield plain(f"  {one.where}: {one.reason}", "yellow")
    if len(errors) > MOST_NAMED:
        yield plain(f"  and {len(errors) - MOST_NAMED:,} more, which --json lists.", "yellow")


def _speakers(report: IngestReport) -> Iterator[Text]:
    if report.me:
        yield plain(f"You are {report.me}.")
    if not report.speakers:
        return
    named = [f"{name} ({number:,})" for name, number in report.speakers.items()]
    more = f" and {len(named) - MOST_NAMED:,} more" if len(named) > MOST_NAMED else ""
    yield plain(f"Other people: {', '.join(named[:MOST_NAMED])}{more}.")
    if not report.me:
        example = shlex.quote(next(iter(report.speakers)))
        yield plain(f"If one of them is you, run this again with their name, as in --me {example}.")
