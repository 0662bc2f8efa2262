"""The dim lines under a reply, which show what the memory made of the message."""

from rich.text import Text

from agent.claims import changes
from agent.cli.display import Hanging, console, count, plain, quiet, typed
from memory import EntityMemory
from memory.lang.asking import asks
from memory.lang.sentences import sentences
from memory.runtime.engine import engine_of
from memory.schema.reading import FOREIGN

NOTE_WAIT = 1.5  # seconds that the prompt waits to say what was remembered
MOST_NOTED = 12
ONLY_ENGLISH = "· only English is read: other languages are stored, but little is learned from them"


class Notes:
    def __init__(self, memory: EntityMemory) -> None:
        self._memory = memory
        self._warned_of_language = False

    def show(self, message_id: str) -> None:
        memory, out = self._memory, console()
        if not memory.flush(NOTE_WAIT):
            out.print(quiet("· stored; still reading it"))
            return
        _listed("remembered", _names(memory, message_id), ", ")
        for kind, claims in changes(memory, message_id).items():
            _listed(kind, [plain(claim) for claim in claims], "; ")
        if doubts := sum(mention.action == "review" for mention in memory.mentions(message_id)):
            out.print(quiet(f"· unsure about {count(doubts, 'name')}: see /review"))
        if not self._warned_of_language and _is_foreign(memory, message_id):
            self._warned_of_language = True
            out.print(Hanging(quiet(ONLY_ENGLISH)))


def _is_foreign(memory: EntityMemory, message_id: str) -> bool:
    with engine_of(memory).store.read(memory.user) as session:
        seqs = [entry.seq for entry in session.log.by_id([message_id]).values()]
        read = session.derived.heard(seqs).values()
        return any(stretch.kind == FOREIGN for heard in read for stretch in heard.stretches)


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
