"""Remember who and what a user talks about, with no model call."""

from memory.entity_memory import EntityMemory
from memory.errors import InputError, ResourceError
from memory.files.report import IngestReport
from memory.records import (
    Answer,
    Claim,
    Context,
    Entity,
    Fact,
    Finding,
    Mention,
    Message,
    Relation,
    Review,
)
from memory.schema.extractor import Extractor, Name
from memory.schema.refiner import Refiner, RefineReport
from memory.settings import Settings, TypeSettings

__all__ = [
    "Answer",
    "Claim",
    "Context",
    "Entity",
    "EntityMemory",
    "Extractor",
    "Fact",
    "Finding",
    "IngestReport",
    "InputError",
    "Mention",
    "Message",
    "Name",
    "RefineReport",
    "Refiner",
    "Relation",
    "ResourceError",
    "Review",
    "Settings",
    "TypeSettings",
]
