"""The public face of the library. docs/api.md describes each method."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import date, datetime
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from memory.errors import InputError
from memory.files.report import IngestReport
from memory.records import (
    Answer,
    Claim,
    Context,
    Entity,
    Fact,
    Finding,
    Mention,
    Message,
    Relation,
    Review,
)
from memory.runtime import intake, lookup, views
from memory.runtime.engine import Engine
from memory.schema import inputs
from memory.schema.extractor import Extractor
from memory.schema.library import Library, Query
from memory.schema.log import MESSAGE, REPLY
from memory.schema.refiner import Refiner, RefineReport
from memory.settings import Settings
from memory.store.session import Session

if TYPE_CHECKING:
    from memory.refine.schedule import Refining
    from memory.runtime.control import Control
    from memory.runtime.pipeline import Pipeline

# Extraction competes for the interpreter, so it lets a turn's model request go out first.
SETTLE_SECONDS = 0.05


class EntityMemory:
    """One user's memory. Methods import their modules on first use, so that opening is quick."""

    def __init__(
        self,
        db: str | PathLike[str],
        user: str,
        settings: Settings | None = None,
        extractor: Extractor | None = None,
        refiner: Refiner | None = None,
    ) -> None:
        self._user = inputs.checked_label("user", user)
        if not isinstance(settings, Settings | None):
            raise InputError("settings must be a Settings. For a file, use Settings.from_file.")
        if extractor is not None and not hasattr(extractor, "extract"):
            raise InputError("extractor must have `version` and `extract`; see Extractor.")
        if refiner is not None and not hasattr(refiner, "propose"):
            raise InputError(
                "refiner must have `name` and `propose`; see Refiner. For a LangChain chat model, "
                "pass memory.integrations.ChatRefiner(model)."
            )
        self._engine = Engine(db, settings or Settings(), extractor, _refining)
        self._is_view = False
        try:
            self._engine.take_up(self._user)
            self._engine.resume_refining(user, refiner)
        except BaseException:
            self._engine.close(finish=False)
            raise

    @property
    def user(self) -> str:
        return self._user

    @property
    def settings(self) -> Settings:
        return self._engine.settings

    def for_user(self, user: str) -> Self:
        """A view that shares the models, the connections and the worker."""
        view = copy.copy(self)
        view._user, view._is_view = inputs.checked_label("user", user), True
        return view

    def close(self) -> None:
        """Finish pending work and release the database. Closing a view does nothing."""
        if not self._is_view:
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is KeyboardInterrupt and not self._is_view:
            self._engine.close(finish=False)
        self.close()

    # Remembering

    def add(
        self,
        text: str,
        at: datetime | None = None,
        thread: str = "default",
        speaker: str | None = None,
        id: str | None = None,
    ) -> str:
        """Store a message, and return its id once it is processed."""
        id = self.submit(text, at, thread, speaker, id)
        self.flush()
        return id

    def submit(
        self,
        text: str,
        at: datetime | None = None,
        thread: str = "default",
        speaker: str | None = None,
        id: str | None = None,
    ) -> str:
        """Store a message, and return its id once it is durable."""
        entry = inputs.new_entry(MESSAGE, text, at, thread, speaker, id)
        with self._engine.store.write(self._user) as session:
            intake.enter(session, [entry])
        self._engine.worker.wake(self._user, SETTLE_SECONDS)
        return entry.id

    def add_reply(
        self, text: str, at: datetime | None = None, thread: str = "default", id: str | None = None
    ) -> str:
        """Log the assistant's words. They can be recalled, but make no claim and no entity."""
        entry = inputs.new_entry(REPLY, text, at, thread, None, id)
        with self._engine.store.write(self._user) as session:
            intake.enter(session, [entry])
        self._engine.worker.wake(self._user, SETTLE_SECONDS)
        return entry.id

    def edit(self, id: str, text: str) -> None:
        """Replace a message or a reply, and all that came of it. Its id, time and place stay."""
        from memory.forget import edit_message

        edit_message(self._engine, self._user, id, inputs.checked_text(text))

    def flush(self, timeout: float | None = None) -> bool:
        """Wait for the messages submitted so far. True when none of them is pending."""
        return self._engine.flush(self._user, timeout)

    def retry(self) -> int:
        """Process the parked messages again, and return how many there were."""
        with self._engine.store.write(self._user) as session:
            count = session.queue.unpark()
        self.flush()
        return count

    # Looking things up

    def message(self, id: str) -> Message:
        with self._read_log() as session:
            return views.as_message(views.entry_of(session, id))

    def messages(self, thread: str | None = None, limit: int | None = None) -> list[Message]:
        """The last messages and replies, oldest first, without those wholly forgotten."""
        thread = None if thread is None else inputs.checked_label("thread", thread)
        limit = None if limit is None else inputs.checked_count("limit", limit)
        with self._read_log() as session:
            said = (entry for entry in session.log.conversation(thread) if entry.text.strip())
            return [views.as_message(entry) for entry in islice(said, limit)][::-1]

    def threads(self) -> list[str]:
        with self._read_log() as session:
            return session.log.threads()

    def mentions(self, id: str) -> list[Mention]:
        with self._read() as session:
            return views.mentions_in(session, views.entry_of(session, id))

    def entities(self, type: str | None = None) -> list[Entity]:
        with self._read() as session:
            return views.entities(
                session, type if type in (None, "date") else inputs.checked_type(type)
            )

    def entity(self, entity_id: str) -> Entity:
        with self._read() as session:
            return views.as_entity(views.profile_of(session, entity_id))

    def find(self, name: str) -> list[Entity]:
        """The entities that an id, a name, an alias or a role such as "my boss" may mean."""
        return lookup.find(self._engine, self._user, name)

    def snapshot(self) -> dict[str, list[str]]:
        with self._read() as session:
            return views.snapshot(session)

    def claims(
        self, entity_id: str | None = None, history: bool = False, at: datetime | None = None
    ) -> list[Claim]:
        """What the memory may state about the entity, about "me", or about everybody."""
        from memory.ledger.claims import Ledger

        when = None if at is None else inputs.checked_time(at)
        with self._read() as session:
            id = None if entity_id is None else views.subject_id(session, entity_id)
            return Ledger(session.derived, when).claims(id, history)

    def facts(self, entity_id: str, history: bool = False) -> list[Fact]:
        from memory.ledger.statements import Statements

        with self._read() as session:
            return Statements(session.derived).facts(views.subject_id(session, entity_id), history)

    def relations(self, entity_id: str | None = None) -> list[Relation]:
        from memory.ledger.claims import Ledger

        with self._read() as session:
            id = None if entity_id is None else views.subject_id(session, entity_id)
            return Ledger(session.derived).relations(id)

    def timeline(self, first: date | None = None, last: date | None = None) -> list[Fact]:
        from memory.ledger.statements import Statements

        days = inputs.checked_day(first, date.min), inputs.checked_day(last, date.max)
        with self._read() as session:
            return Statements(session.derived).timeline(*days)

    def search(self, query: str, limit: int = 10, at: datetime | None = None) -> list[Fact]:
        from memory.recall.summary.context import search_facts

        limit = inputs.checked_count("limit", limit)
        with self._asking(query, at, None, thorough=False) as (asked, library):
            return search_facts(asked, library, self._engine.index(self._user), limit)

    def context(
        self,
        query: str,
        budget: int | None = None,
        at: datetime | None = None,
        thread: str | None = None,
    ) -> Context:
        """The summary for a system prompt. It never waits: pending messages are quoted whole."""
        from memory.recall.summary.context import build_context

        budget = self.settings.budget if budget is None else inputs.checked_count("budget", budget)
        index = self._engine.index(self._user)
        index.foresee(inputs.checked_text(query, "A query"))
        with self._asking(query, at, thread, thorough=False) as (asked, library):
            return build_context(asked, library, index, budget, library.pending())

    def profile(self) -> str:
        """What every summary opens with: who the user is, and how they want to be answered."""
        from memory.recall.summary.profile import profile_text

        with self._read() as session:
            return profile_text(session.derived, self.settings)

    def masked(self, text: str, turn: str = "") -> str:
        """The text with each secret masked, but for one that the turn asks for."""
        from memory.recall.secrets import Secrets

        text, turn = inputs.checked_text(text, "A text"), inputs.checked_text(turn, "A turn")
        with self._read(wait=False) as session:
            return Secrets(session.derived, turn, self.settings.mask_secrets).mask(text)

    def ask(self, question: str, at: datetime | None = None, thread: str | None = None) -> Answer:
        """Answer from the processed messages, with no language model."""
        from memory.recall.answer import answer

        with self._asking(question, at, thread, thorough=True) as (asked, library):
            return answer(asked, library, self._engine.index(self._user))

    # Deciding who is who, and what is true

    def why(self, entity_id: str) -> list[Mention]:
        """Each mention of the entity, with the action, score and reason that put it there."""
        with self._read() as session:
            links = session.derived.links_to(views.profile_of(session, entity_id).id)
            return views.as_mentions(session, [link for link in links if link.span.text])

    def reviews(self) -> list[Review]:
        from memory.runtime.reviews import open_questions

        with self._read() as session:
            return [question.review for question in open_questions(session)]

    def review(self, review_id: str, confirm: bool = True, entity_id: str | None = None) -> None:
        """Confirm a candidate, by default the best, or reject them all."""
        with self._control() as control:
            control.review(review_id, confirm, entity_id)

    def add_entity(self, name: str, type: str, aliases: Sequence[str] = ()) -> Entity:
        with self._control() as control:
            return control.declare(name, type, aliases)

    def merge(self, keep_id: str, other_id: str) -> Entity:
        with self._control() as control:
            return control.merge(keep_id, other_id)

    def split(self, entity_id: str, mentions: Iterable[Mention]) -> Entity:
        """Move these mentions to a new entity, and return that."""
        with self._control() as control:
            return control.split(entity_id, mentions)

    def rename(self, entity_id: str, name: str) -> Entity:
        with self._control() as control:
            return control.rename(entity_id, name)

    def retype(self, entity_id: str, type: str) -> Entity:
        with self._control() as control:
            return control.retype(entity_id, type)

    def state(self, entity_id: str, attribute: str, value: str, label: str = "") -> Claim:
        """The user says so, which outranks anything read before."""
        with self._control() as control:
            return control.state(entity_id, attribute, value, label)

    def retract(self, claim_id: str) -> None:
        """The claim never held. Its text stays, and what it had retired comes back."""
        with self._control() as control:
            control.retract(claim_id)

    def dismiss(self, entity_id: str) -> None:
        """It is no name. Its text stays."""
        with self._control() as control:
            control.dismiss(entity_id)

    def undo(self) -> str:
        """Take back the latest decision, and return its kind."""
        from memory.runtime.control import undo

        self.flush(self.settings.wait)
        return undo(self._engine.pipeline, self._user)

    # Forgetting

    def forget(
        self, entity_id: str, dry_run: bool = False, likely: bool | Iterable[str] = True
    ) -> list[str]:
        """Remove the entity and each sentence that refers to it. Returns those sentences.

        Of those that only probably refer to it, `likely` takes all, none or the ones listed.
        """
        from memory.forget import forget_entity

        return forget_entity(self._engine, self._user, entity_id, dry_run, likely)

    def forget_message(self, id: str, dry_run: bool = False) -> list[str]:
        from memory.forget import forget_message

        return forget_message(self._engine, self._user, id, dry_run)

    def sentences_about(self, topic: str) -> list[str]:
        """The user's sentences on a topic such as "my salary", to choose what to forget from."""
        from memory.forget.topics import sentences_about

        return sentences_about(self._engine, self._user, topic)

    def forget_sentences(self, sentences: Iterable[str], dry_run: bool = False) -> list[str]:
        """Remove every copy of these sentences. Returns them, and the assistant's echoes."""
        from memory.forget import forget_sentences

        return forget_sentences(self._engine, self._user, sentences, dry_run)

    def forget_user(self, dry_run: bool = False) -> int:
        """Remove all that is stored for this user. Returns the number of messages."""
        from memory.forget import forget_user

        return forget_user(self._engine, self._user, dry_run)

    # Refining with a language model

    def refine(self, dry_run: bool = False) -> RefineReport:
        """Let the model go over every message that waits for it. A failure is in the report."""
        from memory.refine.calls import estimate

        engine = self._engine
        if dry_run:
            with self._read() as session:
                return estimate(session, engine.pipeline, withdrawn_too=True)
        if engine.refiner is None:
            raise InputError(
                "Refining needs Settings(refine=True) and a model. Pass EntityMemory a refiner, "
                "or Agent a chat model."
            )
        self.flush()
        return engine.refining.run(self._user, engine.refiner)

    def unrefine(self) -> int:
        """Take back all of the model's findings, and return on how many messages it had any."""
        from memory.refine.upkeep import withdraw

        return withdraw(self._engine.pipeline, self._user)

    # Upkeep

    def rebuild(self) -> list[str]:
        """Derive everything again, and return a line for each change."""
        from memory.runtime.rebuild import rebuild

        self.flush()
        return rebuild(self._engine, self._user)

    def stats(self) -> dict[str, Any]:
        from memory.runtime.health import stats

        with self._read(wait=False) as session:
            numbers = stats(session)
            if self.settings.refine or session.refining.progress().calls:
                numbers["refine"] = self._engine.refining.stats(session)
            return numbers

    def doctor(self) -> list[Finding]:
        from memory.runtime.health import doctor

        with self._read() as session:
            return list(doctor(session, self.settings))

    def ingest(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        day_first: bool | None = None,
        progress: Callable[[int, int], None] | None = None,
        me: str | None = None,
        dry_run: bool = False,
        report: Callable[[IngestReport], None] | None = None,
    ) -> int:
        """Add the messages in a file or folder, and return how many were new, without replies.

        `me` is the speaker who is the user. `report` is told what was read, added and skipped.
        """
        from memory.files.ingest import ingest

        return ingest(
            self._engine, self._user, Path(path), format, day_first, progress, me, dry_run, report
        )

    def export(self, path: str | PathLike[str]) -> int:
        """Write the whole log to a file, and return the number of entries."""
        from memory.files.exports import export_log

        return export_log(self._engine, self._user, Path(path))

    def import_(self, path: str | PathLike[str]) -> int:
        """Add an export's entries, and return how many were new."""
        from memory.files.exports import import_log

        return import_log(self._engine, self._user, Path(path))

    def _read(self, wait: bool = True) -> AbstractContextManager[Session]:
        return self._engine.read(self._user, wait)

    def _read_log(self) -> AbstractContextManager[Session]:
        return self._engine.store.read(self._user)

    def _asking(
        self, text: str, at: datetime | None, thread: str | None, thorough: bool
    ) -> AbstractContextManager[tuple[Query, Library]]:
        from memory.runtime.query import asking

        return asking(self._engine, self._user, text, at, thread, thorough)

    @contextmanager
    def _control(self) -> Iterator["Control"]:
        from memory.runtime.control import Control

        self.flush(self.settings.wait)
        with self._engine.store.write(self._user) as session:
            yield Control(session, self._engine.pipeline)


def _refining(pipeline: "Pipeline") -> "Refining":
    from memory.refine.schedule import Refining

    return Refining(pipeline)


def warm_up(settings: Settings) -> None:
    """Load the models and the word lists, by running a message through a scratch memory."""
    with EntityMemory(":memory:", "warm-up", settings) as scratch:
        scratch.add("My sister Ann moves to Paris on Monday.")
        scratch.context("Where does Ann live?")
        scratch.ask("Where does Ann live?")
