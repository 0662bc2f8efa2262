"""What a user is told once."""

import logging

from memory.runtime.pipeline import Batch
from memory.schema.reading import FOREIGN
from memory.store.session import Store

LANGUAGE_LOG = "memory.language"  # of its own, for apps that tell their users themselves


def tell_of_foreign_text(store: Store, batch: Batch) -> None:
    """When a memory gets its first such text."""
    own = {seq for seq, read in batch.readings.items() if read.is_foreign}
    if own:
        with store.read(batch.user) as session:
            is_first = own.issuperset(session.derived.tagged(f"stretch:{FOREIGN}", len(own) + 1))
        if is_first:
            logging.getLogger(LANGUAGE_LOG).warning(
                "Some text is not English. It is stored and can be searched, but nothing is "
                "learned from it unless a language model reads it: see Settings(refine=True)."
            )
