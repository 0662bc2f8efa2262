"""What a user is told once, and then never again."""

import logging

from memory.runtime.pipeline import Batch
from memory.schema.reading import FOREIGN
from memory.store.session import Store

ONLY_ENGLISH = (
    "Only English is read. Other languages are stored and can be searched, but teach no names "
    "or claims unless a language model refines them: --refine, or Settings(refine=True)."
)


def tell_of_foreign_text(store: Store, batch: Batch) -> None:
    if any(s.kind == FOREIGN for reading in batch.readings.values() for s in reading.stretches):
        with store.write(batch.user) as session:
            if session.refining.was_told(FOREIGN) or not session.derived.epoch():
                return
            session.refining.mark_told(FOREIGN)
        logging.getLogger("memory").warning(ONLY_ENGLISH)
