"""The tools that only an MCP client needs, because no middleware does their work for it."""

import hmac
import json
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory.errors import InputError
from memory.integrations.lookups import (
    MOST_LINES,
    QUOTE_COST,
    ROOM,
    claim_line,
    masked,
    subject_without_entity,
)
from memory.recall.summary.budget import leading, shorten
from memory.recall.summary.marking import inert, safe_name, section
from memory.records import Claim, Entity
from memory.schema.links import SELF

if TYPE_CHECKING:
    from memory import EntityMemory

THREAD = "mcp"


class Assistant:
    """One user's tools. A method's docstring is what the model reads."""

    def __init__(self, memory: "EntityMemory") -> None:
        self._memory = memory
        self._secret = secrets.token_bytes()

    def remember(self, text: str) -> str:
        """Store what the user has just said about their life, people, plans or preferences.

        Args:
            text: The user's own words, unchanged and in the first person. Never your own words.
        """
        if not text.strip():
            raise InputError("Give the user's words to remember.")
        id = self._memory.submit(text, thread=THREAD)
        if not self._memory.flush(self._memory.settings.wait):
            return "Stored. It is still being read."
        learned = [claim for claim in self._memory.claims() if claim.message_id == id]
        return f"Stored, and learned:\n{_listed(learned)}" if learned else "Stored."

    def recall(self, query: str) -> str:
        """Get what is known of the user that bears on a message. Call it before you answer.

        Args:
            query: The user's message, or a question.
        """
        return self._memory.context(query, thread=THREAD).text

    def correct(
        self, subject: str, attribute: str, wrong: str = "", right: str = "", label: str = ""
    ) -> str:
        """Put a fact right when the user says that it is wrong. For a change, use remember.

        Args:
            subject: Whom the fact is about: "me" for the user, or a name.
            attribute: name, role, home, origin, employer, school, job, age, birthday, phone,
                email, allergy or diet.
            wrong: The value that never held, if any.
            right: The true value, if the user gave it.
            label: For a role, its word, such as "sister" or "boss".
        """
        if not (wrong.strip() or right.strip()):
            raise InputError("Give the wrong value, the right one, or both.")
        unnamed = (
            None if self._memory.find(subject) else subject_without_entity(self._memory, subject)
        )
        id = unnamed or self._entity(subject).id
        known = self._memory.claims(id)
        mistaken = [
            claim
            for claim in known
            if (claim.subject_id or SELF) == id
            and claim.attribute == attribute
            and label in ("", claim.label)
            and wrong.strip().casefold() == claim.value.casefold()
        ]
        if wrong.strip() and not mistaken:
            raise InputError(f"No such fact is held, so nothing changed. Held:\n{_listed(known)}")
        if right.strip():  # first, so that a value which is refused changes nothing
            self._memory.state(id, attribute, right, label or next((c.label for c in mistaken), ""))
        for claim in mistaken:
            if claim.value.casefold() != right.strip().casefold():
                self._memory.retract(claim.id)
        return f"Corrected. Now held:\n{_listed(self._memory.claims(id))}"

    def forget(
        self, name: str = "", topic: str = "", confirmation: str = "", keep: Sequence[int] = ()
    ) -> str:
        """Erase for good, when the user asks. The first call only shows what would go.

        Args:
            name: A person, place or organization, to erase each sentence about them.
            topic: Instead of a name: what else to erase, such as "my salary".
            confirmation: The code from the first call. Send it only after the user has seen
                what would go and has said yes.
            keep: With a topic and the confirmation: the numbers of sentences that are to stay.
        """
        name, topic = name.strip(), topic.strip()
        if bool(name) == bool(topic):
            raise InputError("Give either a name or a topic.")
        id = self._entity(name).id if name else None
        going = self._memory.forget(id, dry_run=True) if id else self._memory.sentences_about(topic)
        if not (id or going):
            raise InputError("Nothing is stored on that topic. Try other words, or search_memory.")
        lines = self._numbered(going)
        if not id:
            going = going[: len(lines)]  # a match by meaning is a guess, so none goes unseen
        # The code fits only this list, so nothing goes that the first call did not count.
        listed = json.dumps([id, going]).encode()
        code = hmac.new(self._secret, listed, "sha256").hexdigest()[:8]
        if confirmation.strip() == code:
            return f"Erased. Sentences: {len(self._erase(id, going, keep))}."
        if len(lines) < len(going):
            lines.append(f"And {len(going) - len(lines)} more.")
        stale = "That confirmation does not fit what would go now. " if confirmation else ""
        return (
            f"{stale}Nothing is erased yet. These would go for good:\n{section(lines)}\n"
            f'Show them to the user. If the user says yes, call again with confirmation="{code}".'
        )

    def _numbered(self, sentences: list[str]) -> list[str]:
        texts = enumerate(masked(self._memory, sentences[:MOST_LINES]), 1)
        return leading((f'{n}. "{shorten(inert(text), QUOTE_COST)}"' for n, text in texts), ROOM)

    def _erase(self, entity_id: str | None, going: list[str], keep: Sequence[int]) -> list[str]:
        if keep and (entity_id or not all(1 <= number <= len(going) for number in keep)):
            raise InputError("Nothing was erased. keep takes numbers from the list of a topic.")
        if entity_id:
            return self._memory.forget(entity_id)
        chosen = [text for number, text in enumerate(going, 1) if number not in keep]
        return self._memory.forget_sentences(chosen) if chosen else []

    def _entity(self, name: str) -> Entity:
        found = self._memory.find(name)
        if not found:
            raise InputError(f'Nothing is known by the name "{safe_name(name)}".')
        if len(found) > 1:
            choices = " or ".join(f"{safe_name(e.name)} ({e.type}, id {e.id})" for e in found)
            raise InputError(
                f"That could be {choices}. Ask the user, then give the id as the name."
            )
        return found[0]


def _listed(claims: Sequence[Claim]) -> str:
    return section(leading(map(claim_line, claims), ROOM) or ["Nothing."])
