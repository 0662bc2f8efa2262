"""The summary that goes into the system prompt."""

from collections.abc import Sequence

from memory.library import Library, Query
from memory.log import Entry
from memory.recall.search import SearchIndex
from memory.records import Context, Fact


def build_context(
    query: Query, library: Library, index: SearchIndex, budget: int, pending: Sequence[Entry]
) -> Context:
    lines = [(f"Today is {query.at:%A, %Y-%m-%d}.", "")]
    if pending:
        lines.append(("Memory is behind. These messages are not processed yet:", ""))
    lines += [(f'- "{entry.text}"', entry.id) for entry in pending]
    for type in library.counts():
        lines.append((f"{type}: {', '.join(p.name for p in library.profiles(type, 40))}.", ""))
    lines += [(f'- "{f.text}"', f.message_id) for f in search_facts(query, library, index, 40)]
    kept, ids = "", []
    for line, id in lines:
        if len(kept) + len(line) < 4 * budget:
            kept += line + "\n"
            ids += [id] if id else []
    return Context(kept, tuple(dict.fromkeys(ids)))


def search_facts(query: Query, library: Library, index: SearchIndex, limit: int) -> list[Fact]:
    hits = index.search(query, library, limit)
    heard = library.heard({hit.seq for hit in hits})
    entries = [(hit, heard[hit.seq].entry) for hit in hits if hit.seq in heard]
    return [Fact(e.text[hit.start : hit.end], e.id, True, e.at) for hit, e in entries]
