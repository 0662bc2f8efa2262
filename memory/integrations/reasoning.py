"""Some servers send a model's reasoning at the start of its reply, between tags."""

TAGS = ("think", "thinking", "thought")


class ReasoningFilter:
    """Takes a reply in pieces, and lets through all but the reasoning."""

    def __init__(self) -> None:
        self._held = ""
        self._is_past = False

    def feed(self, piece: str) -> str:
        if self._is_past:
            return piece
        self._held += piece
        start = self._held.lstrip()
        for tag in TAGS:
            if start.startswith(f"<{tag}>"):
                rest = start.partition(f"</{tag}>")[2].lstrip()
                self._is_past = bool(rest)
                return rest
        self._is_past = not any(f"<{tag}>".startswith(start) for tag in TAGS)
        return self._held if self._is_past else ""

    def end(self) -> str:
        """What was held back in case it began a tag."""
        return "" if self._is_past or ">" in self._held else self._held


def without_reasoning(reply: str) -> str:
    reasoning = ReasoningFilter()
    return reasoning.feed(reply) + reasoning.end()
