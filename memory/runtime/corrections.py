"""Check what the user states or retracts, and word it as a log entry's text and data."""

from typing import Any

from memory.errors import InputError
from memory.extract.tidy import fold
from memory.lang import roles
from memory.runtime import views
from memory.schema import claims as c
from memory.schema.inputs import checked_label, checked_name
from memory.schema.links import SELF
from memory.schema.spans import DATE
from memory.store.session import Session

Decision = tuple[dict[str, Any], str]


def statement(session: Session, entity_id: str, attribute: str, value: str, label: str) -> Decision:
    subject = views.subject_id(session, entity_id)
    attribute = checked_label("attribute", attribute).strip().lower()
    if attribute not in c.ATTRIBUTES:
        raise InputError(f"There is no attribute {attribute!r}. Use {', '.join(c.ATTRIBUTES)}.")
    if attribute == c.NAME and subject != SELF:
        raise InputError('Only "me" has the attribute name. For anybody else, use rename.')
    if attribute == c.ROLE and not label:
        raise InputError('A role needs its word. Pass a label, such as "sister".')
    if attribute != c.ROLE and label:
        raise InputError(f"Only a role has a label. Leave it out for {attribute}.")
    value = checked_name(checked_label("value", value))
    data = _about(subject, attribute)
    if attribute in c.VALUE_TYPES:
        store, key = session.derived, "=" + fold(value)
        bearers = [p for p in store.candidates([key], 20).get(key, []) if not p.dismissed]
        bearers = [p for p in bearers if p.type == c.VALUE_TYPES[attribute]] or bearers
        if len(bearers) > 1:
            raise InputError(f"Several entities are called {value!r}. Give the id of one.")
        if named := store.profile(value) or next(iter(bearers), None):
            if named.id == subject or named.type == DATE or not named.name or named.dismissed:
                raise InputError(f"{value!r} can't be the value here. Name another entity.")
            data["other"], value = named.id, named.name
    return data, f"{value}\n{roles.singular(checked_name(label).lower())}" if label else value


def retraction(session: Session, claim_id: str) -> Decision:
    claim = session.derived.claim(checked_label("A claim's id", claim_id))
    if claim is None:
        raise InputError(f"There is no claim with the id {claim_id!r}. List the claims for ids.")
    data = _about(claim.subject_id, claim.attribute) | {"since": claim.first_said}
    if claim.value_id:
        data["other"] = claim.value_id
    return data, f"{claim.value}\n{claim.label}".strip()


def _about(subject_id: str, attribute: str) -> dict[str, Any]:
    return {"attribute": attribute} | ({} if subject_id == SELF else {"entity": subject_id})
