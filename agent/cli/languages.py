"""Tell the user, once, that nothing is learned from text that is not English."""

from agent.cli.display import Hanging, console, quiet
from memory import EntityMemory
from memory.runtime.engine import engine_of
from memory.schema.reading import FOREIGN

ONLY_ENGLISH = (
    "Some of your text is not English. It is stored and can be searched, but nothing is learned "
    "from it unless a language model reads it: see --refine."
)


class LanguageNote:
    """It is due when a memory gets its first such text, so no run has to remember having told."""

    def __init__(self, memory: EntityMemory) -> None:
        self._memory = memory
        self.is_due = not (memory.settings.refine or self._has_foreign_text())

    def show(self) -> None:
        if self.is_due and self._has_foreign_text():
            self.is_due = False
            console(stderr=True).print(Hanging(quiet(f"· {ONLY_ENGLISH}")))

    def _has_foreign_text(self) -> bool:
        """As `stats()["foreign"]`, which counts too much else to be called after each turn."""
        with engine_of(self._memory).store.read(self._memory.user) as session:
            return bool(session.derived.tagged(f"stretch:{FOREIGN}", 1))
