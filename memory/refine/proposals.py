"""What a model may propose, and the schema that it is asked to answer in."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, StrictInt, StringConstraints, ValidationError

from memory.schema.claims import ATTRIBUTES
from memory.schema.findings import STANCES, VOICES

MOST_OF_A_KIND = 200

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]


class Proposal(BaseModel):
    message: StrictInt
    quote: Text


class Add(Proposal):
    subject: Text
    attribute: Text
    label: Text = ""
    value: Text
    stance: Text


class Retire(Proposal):
    claim: StrictInt


class Retract(Proposal):
    claim: StrictInt


class Mark(Proposal):
    voice: Text


class Naming(Proposal):
    type: Text


class Verdict(Proposal):
    review: StrictInt
    candidate: StrictInt


# In the order in which they are checked, as each kind builds on those before.
KINDS: dict[str, type[Proposal]] = {
    "voices": Mark,
    "names": Naming,
    "reviews": Verdict,
    "retract": Retract,
    "retire": Retire,
    "add": Add,
}


def answer_schema(types: Sequence[str]) -> dict[str, Any]:
    """Flat, with every field required, as the servers with the strictest rules want it."""
    choices = {"attribute": ATTRIBUTES, "stance": STANCES, "voice": VOICES, "type": types}

    def field(name: str, annotation: object) -> dict[str, Any]:
        listed = {"enum": list(choices[name])} if name in choices else {}
        return {"type": "integer" if annotation is int else "string", **listed}

    lists = {
        key: {
            "type": "array",
            "items": _object({n: field(n, f.annotation) for n, f in kind.model_fields.items()}),
        }
        for key, kind in KINDS.items()
    }
    return {"title": "proposals", "description": "Corrections to the memory.", **_object(lists)}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **required}


def read_answer(answer: object) -> tuple[list[Proposal], int]:
    """The proposals that have the right form, and how many others there were."""
    if not isinstance(answer, dict) or not any(isinstance(answer.get(key), list) for key in KINDS):
        raise ValueError("The answer has none of the lists that were asked for.")
    found, malformed = [], 0
    for key, kind in KINDS.items():
        items = answer.get(key) or []
        items = items if isinstance(items, list) else [None]
        malformed += len(items[MOST_OF_A_KIND:])
        for item in items[:MOST_OF_A_KIND]:
            try:
                found.append(kind.model_validate(item))
            except ValidationError:
                malformed += 1
    return found, malformed
