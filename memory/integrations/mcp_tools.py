"""The tools that only an MCP client needs, because no middleware does their work for it."""

import hmac
import json
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from memory.errors import InputError
from memory.integrations.lookups import QUOTE_COST, ROOM, claim_line, subject_without_entity
from memory.recall.summary.budget import leading, shorten
from memory.recall.summary.marking import inert, safe_name, section
from memory.records import Claim, Entity
from memory.schema.links import SELF

if TYPE_CHECKING:
    from memory import EntityMemory

THREAD = "mcp"
MOST_MESSAGES = 20  # that one quote may erase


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

    def forget(self, name: str = "", quote: str = "", confirmation: str = "") -> str:
        """Erase for good, when the user asks. The first call only shows what would go.

        Args:
            name: A person, place or organization, to erase each sentence about them.
            quote: Instead of a name: exact words, to erase each message that holds them.
            confirmation: The code from the first call. Send it only after the user has seen
                what would go and has said yes.
        """
        erasers = self._erasers(name.strip(), inert(quote).strip())
        going = [sentence for erase in erasers for sentence in erase(dry_run=True)]
        # The code fits only this list, so nothing goes that was not counted in the first call.
        shown = json.dumps([name.strip(), quote.strip(), going]).encode()
        code = hmac.new(self._secret, shown, "sha256").hexdigest()[:8]
        if confirmation.strip() == code:
            return f"Erased. Sentences: {sum(len(erase()) for erase in erasers)}."
        lines = leading((f'- "{shorten(inert(text), QUOTE_COST)}"' for text in going), ROOM)
        if len(lines) < len(going):
            lines.append(f"And {len(going) - len(lines)} more.")
        stale = "That confirmation does not fit what would go now. " if confirmation else ""
        return (
            f"{stale}Nothing is erased yet. These would go for good:\n{section(lines)}\n"
            f'Show them to the user. If the user says yes, call again with confirmation="{code}".'
        )

    def _erasers(self, name: str, quote: str) -> list[Callable[..., list[str]]]:
        if bool(name) == bool(quote):
            raise InputError("Give either a name or a quote.")
        if name:
            return [partial(self._memory.forget, self._entity(name).id)]
        words = quote.casefold()  # compared as the other tools show them
        ids = [m.id for m in self._memory.messages() if words in inert(m.text).casefold()]
        if not ids:
            raise InputError("No message holds those words. Find them with search_memory.")
        if len(ids) > MOST_MESSAGES:
            raise InputError(f"{len(ids)} messages hold those words. Quote more of them.")
        return [partial(self._memory.forget_message, id) for id in ids]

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
