"""The dim lines under a reply, which show what the memory made of the message."""

from rich.text import Text

from agent.claims import changes
from agent.cli.display import Hanging, console, count, plain, quiet, typed
from memory import EntityMemory
from memory.lang.asking import asks
from memory.lang.sentences import sentences

NOTE_WAIT = 1.5  # seconds that the prompt waits to say what was remembered
MOST_NOTED = 12


def show_notes(memory: EntityMemory, message_id: str) -> None:
    if not memory.flush(NOTE_WAIT):
        console().print(quiet("· stored; still reading it"))
        return
    _listed("remembered", _names(memory, message_id), ", ")
    for kind, claims in changes(memory, message_id).items():
        _listed(kind, [plain(claim) for claim in claims], "; ")
    if doubts := sum(mention.action == "review" for mention in memory.mentions(message_id)):
        console().print(quiet(f"· unsure about {count(doubts, 'name')}: see /review"))


def _names(memory: EntityMemory, message_id: str) -> list[Text]:
    text = memory.message(message_id).text
    questions = [range(start, end) for start, end in sentences(text) if asks(text[start:end])]
    # Asking about someone who is known teaches nothing.
    told = [
        mention
        for mention in memory.mentions(message_id)
        if mention.action == "created" or all(mention.start not in q for q in questions)
    ]
    ids = dict.fromkeys(mention.entity_id for mention in told if mention.entity_id)
    entities = {entity.id: entity for entity in map(memory.entity, ids) if entity.name}
    return [typed(entity.name, entity.type) for entity in entities.values()]


def _listed(heading: str, items: list[Text], joiner: str) -> None:
    if len(items) > MOST_NOTED:
        items[MOST_NOTED:] = [Text(f"{len(items) - MOST_NOTED} more")]
    if items:
        console().print(Hanging(f"· {heading} ", Text(joiner).join(items)), style="dim")
