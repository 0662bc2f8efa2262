"""The seam for asking a language model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol


class Refiner(Protocol):
    """Puts one request to a model. The memory writes the request and checks the answer."""

    @property
    def name(self) -> str:
        """The model's name, which is shown with its findings."""

    def propose(
        self, instructions: str, text: str, schema: Mapping[str, Any]
    ) -> tuple[object, int]:
        """The model's answer as parsed JSON of this schema, and the tokens spent.

        Raise `ValueError` if the model refuses this very text, and anything else if it is down.
        """


@dataclass(frozen=True, slots=True)
class RefineReport:
    """What a pass did, or in a dry run what it would take."""

    messages: int = 0
    calls: int = 0
    tokens: int = 0  # in a dry run, an estimate of those sent
    accepted: int = 0  # proposals
    dropped: int = 0
    error: str = ""  # why it stopped early
