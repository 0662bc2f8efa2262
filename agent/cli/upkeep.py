"""Operations on the memory as a whole."""

from pathlib import Path

import click

from agent.cli.display import Columns, count, plain, quiet, short
from agent.cli.languages import ONLY_ENGLISH
from agent.cli.refining import then_refined
from agent.cli.session import NO, OK, Result, Session, operation, said

FILE = click.Path(path_type=Path, readable=False)  # the readers explain a missing one


@operation()
@click.argument("file", type=FILE)
def export(session: Session, file: Path) -> Result:
    """Write the log and your decisions to a file."""
    written = session.caught_up().export(file)
    return said({"exported": written}, f"Wrote {count(written, 'entry', 'entries')} to {file}.")


@operation("import")
@click.argument("file", type=FILE)
def import_(session: Session, file: Path) -> Result:
    """Read a file that export wrote."""
    read = session.memory.import_(file)
    sentence = f"Imported {count(read, 'entry', 'entries')}."
    return then_refined(session, _with_parked(session, {"imported": read}, sentence))


@operation()
@click.argument("out", type=FILE, metavar="OUT.html")
def graph(session: Session, out: Path) -> Result:
    """Draw the memory as one page that works offline."""
    from agent.picture import write_picture

    write_picture(session.caught_up(), out)
    return said({"path": str(out)}, f"Wrote {out}. Open it in a browser.")


@operation()
def stats(session: Session) -> Result:
    """Count what is stored, pending and parked."""
    numbers = session.memory.stats()
    rows = []
    for name, value in numbers.items():
        if name == "entities":
            rows.append((name, ", ".join(f"{n:,} {type}" for type, n in value.items()) or "0"))
        elif name == "refine":
            shown = {key: f"{n:,}" if isinstance(n, int) else n for key, n in value.items()}
            rows += [(f"refine {key.replace('_', ' ')}", n) for key, n in shown.items() if n]
        elif name == "errors":
            rows += [(f"error in {short(id)}", text) for id, text in value.items()]
        else:
            rows.append((name.replace("_", " "), f"{value:,}"))
    is_unread = numbers["foreign"] and not session.memory.settings.refine
    return Result(numbers, [Columns(rows), *([quiet(ONLY_ENGLISH)] if is_unread else [])])


@operation()
def doctor(session: Session) -> Result:
    """List what looks wrong in the memory."""
    findings = session.caught_up().doctor()
    if not findings:
        return said([], "Nothing looks wrong.")
    rows = [(f.kind, f.text, quiet(short(f.entity_id or f.message_id or ""))) for f in findings]
    return Result(findings, [Columns(rows)])


@operation()
def rebuild(session: Session) -> Result:
    """Derive everything from the log again."""
    changes = session.memory.rebuild()
    total = plain(f"Rebuilt, with {count(len(changes), 'change')}.")
    return Result({"changes": changes}, [*map(plain, changes), total])


@operation()
def retry(session: Session) -> Result:
    """Try the parked messages again."""
    retried = session.memory.retry()
    return _with_parked(session, {"retried": retried}, f"Retried {count(retried, 'message')}.")


def _with_parked(session: Session, data: dict[str, int], sentence: str) -> Result:
    session.memory.flush()
    parked = session.memory.stats()["parked"]
    if parked:
        sentence += f" {parked:,} could not be read: see {session.spelt('stats')}."
    return said(data | {"parked": parked}, sentence, NO if parked else OK)
