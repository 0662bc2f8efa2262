"""Forget an entity, a message or a user, down to the bytes."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from memory.errors import InputError, ResourceError
from memory.extract.parsing import parser
from memory.forget.echoes import add_echoes
from memory.forget.edit import is_same, replace_text
from memory.forget.erase import add_statements, erase
from memory.forget.plan import Plan
from memory.forget.references import plan_entity
from memory.forget.topics import plan_sentences
from memory.ledger.claims import Ledger
from memory.models.embedder import load_embedder
from memory.runtime import views
from memory.runtime.engine import Engine
from memory.runtime.pipeline import Batch
from memory.runtime.rework import is_short, on_a_draft, rework
from memory.schema.inputs import checked_label, checked_text
from memory.schema.links import SELF
from memory.schema.log import MESSAGE
from memory.schema.profile import Profile
from memory.store.draft import Stamp
from memory.store.session import Session


def forget_entity(
    engine: Engine, user: str, entity_id: str, dry_run: bool, likely: object
) -> list[str]:
    chosen = set() if isinstance(likely, bool) else _checked_sentences("likely", likely)

    def make_plan(session: Session) -> Plan:
        profile, pipeline = _target(session, entity_id), engine.settings.pipeline
        plan = plan_entity(session, profile, pipeline, loose=likely is True)
        if chosen:
            wider = plan_entity(session, profile, pipeline, loose=True)
            add_echoes(session, wider, pipeline)
            plan.threads |= wider.threads
            for entry, (start, end) in wider.cuts():
                if entry.text[start:end] in chosen:
                    plan.cut(entry, (start, end))
        return plan

    # Processed messages are told apart by their links, pending ones by their words alone.
    engine.flush(user, engine.settings.wait)
    return _forget(engine, user, make_plan, dry_run)


def forget_message(engine: Engine, user: str, id: str, dry_run: bool) -> list[str]:
    def make_plan(session: Session) -> Plan:
        plan = Plan()
        plan.cut_whole(views.entry_of(session, id))
        return plan

    return _forget(engine, user, make_plan, dry_run)


def forget_sentences(engine: Engine, user: str, sentences: object, dry_run: bool) -> list[str]:
    chosen = _checked_sentences("sentences", sentences)
    return _forget(engine, user, lambda session: plan_sentences(session, chosen), dry_run)


def edit_message(engine: Engine, user: str, id: str, text: str) -> None:
    with engine.store.read(user) as session:
        entry = views.entry_of(session, id)
    if is_same(entry, text):
        return
    read = Batch(user, [replace(entry, text=text)])
    engine.pipeline.read(read)  # before the transaction holds up other writers

    def edit(session: Session) -> None:
        now = views.entry_of(session, id)
        if now.seq != entry.seq:
            raise InputError(f"The message {id!r} was removed during the edit. Add it again.")
        replace_text(session, now, read, engine)

    rework(engine.pipeline, user, lambda _: entry.seq, edit, len(text))
    _scrub(engine, user)
    engine.flush(user, engine.settings.wait)


def forget_user(engine: Engine, user: str, dry_run: bool) -> int:
    with (engine.store.read if dry_run else engine.store.write)(user) as session:
        count = session.log.counts().get(MESSAGE, 0)
        if dry_run:
            return count
        session.log.remove_user()
        session.owe_scrub()
    _scrub(engine, user)
    return count


def _target(session: Session, entity_id: str) -> Profile:
    """Any entity, also one that is doubtful, dismissed or never named."""
    if profile := session.derived.profile(checked_label("An entity's id", entity_id)):
        return profile
    name = Ledger(session.derived).user_name().casefold()
    if entity_id.casefold() in (SELF, name, *name.split()[:1]):
        raise InputError(
            f"{entity_id!r} is the user, and no entity. Use forget_user to remove "
            "them all, or sentences_about and forget_sentences for one topic."
        )
    return views.profile_of(session, entity_id)


def _checked_sentences(what: str, sentences: object) -> set[str]:
    if isinstance(sentences, str) or not isinstance(sentences, Iterable):
        raise InputError(f"{what} must be a list of sentences, not {sentences!r:.60}.")
    return {checked_text(sentence, "A sentence").strip() for sentence in sentences}


def _forget(
    engine: Engine, user: str, make_plan: Callable[[Session], Plan], dry_run: bool
) -> list[str]:
    def whole_plan(session: Session) -> Plan:
        plan = make_plan(session)
        add_statements(session, plan)
        add_echoes(session, plan, engine.settings.pipeline)
        return plan

    def carry_out(session: Session, plan: Plan | None = None) -> Plan:
        plan = plan or whole_plan(session)
        erase(session, plan, engine.pipeline, engine.settings)
        return plan

    # A plan reads the whole log, so it is made without the lock, and again only if need be.
    with engine.store.read(user) as session:
        plan, seen = whole_plan(session), _progress(session)
    if dry_run:
        return plan.sentences()
    if is_short(len(plan.entries), sum(len(entry.text) for entry in plan.entries.values())):
        parser(engine.settings.pipeline)  # loaded before the transaction holds up other writers
        load_embedder(engine.settings)
        with engine.store.write(user) as session:
            plan = carry_out(session, plan if _progress(session) == seen else None)
    else:
        plan = on_a_draft(engine.pipeline, user, lambda _: 0, carry_out)
    _scrub(engine, user)
    return plan.sentences()


def _progress(session: Session) -> tuple[Stamp, int]:
    return Stamp.of(session), session.log.length()


def _scrub(engine: Engine, user: str) -> None:
    engine.drop_index(user)
    try:
        engine.database.scrub()
    except ResourceError as error:
        raise ResourceError(
            f"It is forgotten, but old bytes may still be in the files: {error} "
            "The next start clears them."
        ) from error
