"""One call to the model: the request goes out, and what survives the checks is logged."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from memory.refine import backlog
from memory.refine.checks import Checker, name_types
from memory.refine.proposals import Proposal, answer_schema, read_answer
from memory.refine.request import Request, instructions, write_request
from memory.runtime.pipeline import Pipeline, unchanged
from memory.schema.findings import finding_id
from memory.schema.inputs import LONGEST_LABEL, checked_text, new_entry
from memory.schema.log import FINDING, TOMBSTONE, Entry
from memory.schema.refiner import Refiner, RefineReport
from memory.store import forks
from memory.store.codec import dump
from memory.store.session import Session

LEASE = 90.0  # seconds for which other processes leave a user to this one
CHARACTERS_A_TOKEN, ADDED_TO_A_MESSAGE = 4, 150  # the latter for its replies, names and claims
NONSENSE = "The model's answer can't be read. Try a stronger model."


def estimate(session: Session, pipeline: Pipeline, withdrawn_too: bool) -> RefineReport:
    after = 0 if withdrawn_too else session.refining.progress().done_to
    fixed = len(instructions()) + len(dump(answer_schema(name_types(pipeline.settings))))
    messages = calls = characters = 0
    for batch in backlog.batches(backlog.waiting(session, after, withdrawn_too)):
        messages, calls = messages + len(batch), calls + 1
        characters += fixed + backlog.size_of(batch) + ADDED_TO_A_MESSAGE * len(batch)
    return RefineReport(messages, calls, characters // CHARACTERS_A_TOKEN)


def next_batch(session: Session) -> list[Entry]:
    """After a refusal it is smaller, until the message at fault is alone."""
    progress, queued = session.refining.progress(), session.queue.seqs()
    pending = min((entry.seq for entry, _ in session.queue.head(1)), default=None)
    ready = takewhile(
        lambda entry: pending is None or entry.seq < pending,
        (e for e in backlog.waiting(session, progress.done_to) if e.seq not in queued),
    )
    return next(backlog.batches(ready, max(backlog.MOST >> progress.refusals, 1)), [])


class Call:
    """No lock or connection is held while the model thinks."""

    def __init__(self, pipeline: Pipeline, user: str, refiner: Refiner) -> None:
        self._pipeline, self._user, self._refiner = pipeline, user, refiner

    def run(self, is_asked_for: bool) -> RefineReport | None:
        """None if nothing waits, or if another process is at it and nobody asked."""
        store = self._pipeline.store
        with store.read(self._user) as session:
            if not (batch := next_batch(session)):
                return None
            request, start = write_request(session, batch), _position(session)
        with store.write(self._user) as session:
            if not _stands(session, request.shown):
                return RefineReport()
            if not is_asked_for and session.refining.progress().busy_until > time.time():
                return None
            session.refining.update(busy_until=time.time() + LEASE)
        proposals: Sequence[Proposal] = ()
        tokens, malformed, model, error, is_refusal = 0, 0, "", "", False
        try:
            model = checked_text(str(self._refiner.name))[:LONGEST_LABEL].strip() or "unnamed"
            schema = answer_schema(name_types(self._pipeline.settings))
            answer, spent = self._refiner.propose(instructions(), request.text, schema)
            tokens = max(int(spent), 0)
            proposals, malformed = read_answer(answer)
        except Exception as failure:  # chat models share no error class
            error, is_refusal = _described(failure)
        report = RefineReport(calls=1, tokens=tokens, dropped=malformed, error=error)
        with forks.held_off(let_pass=True), store.write(self._user) as session:
            if not session.derived.epoch():  # the user was forgotten
                return report
            # After a forget or an edit, the answer may rest on words that are gone.
            if _stands(session, request.shown) and not error:
                report = self._log(session, request, model, proposals, report)
                if _position(session) == start:
                    session.refining.update(done_to=batch[-1].seq)
            elif is_refusal and _is_hopeless(session):
                _append(session, [_entry(batch[0], TOMBSTONE, {"forgotten": True})])
            _count(session, report, is_refusal)
        return report

    def _log(
        self,
        session: Session,
        request: Request,
        model: str,
        proposals: Sequence[Proposal],
        report: RefineReport,
    ) -> RefineReport:
        checker = Checker(session, request, model, self._pipeline.settings)
        accepted = sum(map(checker.accepts, proposals))
        messages, found = request.messages.values(), checker.findings
        _append(session, [_entry(e, FINDING, found[e.seq].as_data()) for e in messages])
        if amended := [seq for seq in found if not found[seq].is_empty]:
            session.refining.mark_stale(min(amended))
        dropped = report.dropped + len(proposals) - accepted
        return replace(report, messages=len(messages), accepted=accepted, dropped=dropped)


def _position(session: Session) -> tuple[str, int]:
    return session.derived.epoch(), session.refining.progress().done_to


def _stands(session: Session, entries: Sequence[Entry]) -> bool:
    now = unchanged(session, entries)
    return [(e.seq, e.speaker) for e in now] == [(e.seq, e.speaker) for e in entries]


def _is_hopeless(session: Session) -> bool:
    """Whether the message at fault was alone. It is then left for a pass that is asked for."""
    return backlog.MOST >> session.refining.progress().refusals <= 1


def _entry(message: Entry, kind: str, data: dict[str, object]) -> Entry:
    return replace(new_entry(kind, "", thread=FINDING, id=finding_id(message.id)), data=data)


def _append(session: Session, entries: Sequence[Entry]) -> None:
    held = session.log.by_id([entry.id for entry in entries])  # another process was quicker
    if new := [entry for entry in entries if entry.id not in held]:
        session.log.append(new)
        session.refining.revise()


def _count(session: Session, report: RefineReport, is_refusal: bool) -> None:
    old = session.refining.progress()
    session.refining.update(
        busy_until=0.0,
        calls=old.calls + 1,
        tokens=old.tokens + report.tokens,
        accepted=old.accepted + report.accepted,
        dropped=old.dropped + report.dropped,
        failures=old.failures + bool(report.error),
        refusals=min(old.refusals + is_refusal, backlog.MOST) if report.error else 0,
        error=report.error,
    )


def _described(error: Exception) -> tuple[str, bool]:
    """The cause, and whether the text may be to blame. An error's own words may quote the user."""
    status, kind = getattr(error, "status_code", None), type(error).__name__
    if not isinstance(status, int):
        if isinstance(error, ValueError):
            return NONSENSE, True
        return f"The model gave no answer ({kind}). Check that its server is running.", False
    if status in (400, 413, 422):
        advice = "Check that the model has structured output, and room for the request."
        return f"The model's server refused the request ({status}). {advice}", True
    hints = {401: "Check the key.", 404: "Check the model's name.", 429: "It is a rate limit."}
    return f"The model's server answered {status}. {hints.get(status, '')}".strip(), False
