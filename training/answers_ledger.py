"""Turn the reader's labelled conversations into questions about attributes and roles.

A few conversations make one memory. Their labels are complete, so whatever they don't give is
a question with no answer.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from memory.recall.answer.passages import terms_of
from training.labels import Conversation, Message, Words, read

FOLDER = Path(__file__).with_name("conversations")
KINDS = ("sideways", "everyday", "people", "pasted", "work")
MEMORIES, CONVERSATIONS, QUESTIONS = 19, 5, 6  # the last of each sort, in each memory
HOLDING = "=+!"
USER = ""

# For the user, and for anybody else.
WORDINGS = {
    "home": ("Where do I live?", "Where does {} live?"),
    "origin": ("Where did I grow up?", "Where is {} from?"),
    "employer": ("Who do I work for?", "Where does {} work?"),
    "school": ("Where do I study?", "Which school does {} go to?"),
    "job": ("What is my job?", "What does {} do for a living?"),
    "age": ("How old am I?", "How old is {}?"),
    "birthday": ("When is my birthday?", "When is {}'s birthday?"),
    "phone": ("What is my phone number?", "What's {}'s number?"),
    "email": ("What's my email address?", "What is {}'s email?"),
    "allergy": ("What am I allergic to?", "What is {} allergic to?"),
    "diet": ("What diet do I follow?", "What diet does {} follow?"),
}
ROLE_WORDINGS = ("Who is my {}?", "What is my {}'s name?", "what's my {} called")
USUAL_ROLES = ("mother", "father", "sister", "brother", "wife", "husband", "boss", "dog", "son")

Topic = tuple[str, str]  # a subject, and an attribute or "role:WORD"


def ledger_scripts() -> Iterator[str]:
    chance = random.Random(0)
    paths = [path for kind in KINDS for path in sorted(FOLDER.glob(f"{kind}_*.txt"))]
    every = [x for path in paths for x in read(path) if all(m.side != "~" for m in x)]
    chance.shuffle(every)
    for start in range(0, MEMORIES * CONVERSATIONS, CONVERSATIONS):
        yield _script(every[start : start + CONVERSATIONS], chance)


def _script(conversations: list[Conversation], chance: random.Random) -> str:
    lines: list[str] = []
    evidence: dict[Topic, list[str]] = defaultdict(list)
    doubtful: set[str] = set()  # attributes that were given for "she", or in another's words
    for day, conversation in enumerate(conversations, 1):
        lines.append(f"@ 2026-03-{day:02}T10:00")
        for at, message in enumerate(conversation):
            text = message.text.replace("\n", "\\n")
            lines.append(f"{message.side} {text}")
            for sign, subject, attribute in _claims(conversation[: at + 1]):
                if subject is None:
                    doubtful.add(attribute)
                else:
                    evidence[subject, attribute] += [text.split(" | ")[0]] * (sign in HOLDING)
    people = {name for own in conversations for x in own for name in _people(x)}
    roles = {f"role:{word}" for word in USUAL_ROLES}
    untold = [(USER, x) for x in (*WORDINGS, *sorted(roles))]
    untold += [(name, x) for name in sorted(people) for x in chance.sample(sorted(WORDINGS), 3)]
    # A role has many words, so one counts as untold only if no word for it stands in the text.
    words = terms_of(" ".join(lines))
    untold = [
        (subject, x)
        for subject, x in untold
        if not (terms_of(x.removeprefix("role:")) <= words and x in roles)
        if (subject, x) not in evidence
        and not (subject and (x in doubtful or _is_variant(subject, x, evidence)))
    ]
    told = [topic for topic, own in evidence.items() if own and _wording(topic, chance)]
    for topics in (told, untold):
        for topic in chance.sample(topics, min(QUESTIONS, len(topics))):
            lines.append(" | ".join([f"? {_wording(topic, chance)}", *evidence[topic]]))
    return "\n".join(lines)


def _claims(conversation: Conversation) -> Iterator[tuple[str, str | None, str]]:
    """The last message's signs, subjects and attributes. An unclear subject is None."""

    def words(place: Words) -> str:
        return conversation[-1 - place.back].text[place.start : place.end]

    message = conversation[-1]
    people = {name for own in conversation for name in _people(own)}
    for claim in message.claims:
        attribute = f"role:{words(claim.label).lower()}" if claim.label else claim.attribute
        is_pasted = any(
            x.kind == "other" and x.start <= claim.value.start < x.end for x in message.stretches
        )
        subject = words(claim.subject) if claim.subject else USER
        is_clear = not is_pasted and (subject == USER or subject in people)
        yield claim.sign, subject if is_clear else None, attribute


def _people(message: Message) -> list[str]:
    return [message.text[x.start : x.end] for x in message.names if x.kind == "person"]


def _is_variant(name: str, attribute: str, told: dict[Topic, list[str]]) -> bool:
    """Whether the attribute was told under another form of the name."""
    own = set(name.lower().split())
    return any(x == attribute and own & set(other.lower().split()) for other, x in told)


def _wording(topic: Topic, chance: random.Random) -> str:
    subject, attribute = topic
    if attribute.startswith("role:") and subject == USER:
        return chance.choice(ROLE_WORDINGS).format(attribute.removeprefix("role:"))
    return WORDINGS[attribute][subject != USER].format(subject) if attribute in WORDINGS else ""
