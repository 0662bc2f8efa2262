"""The alias gazetteer in the settings."""

from collections import defaultdict

from memory.resolve.names.words import Form, form_of
from memory.schema.spans import PERSON, PET
from memory.settings import Settings


class Gazetteer:
    """The declared names of one type. A group is a name with its aliases."""

    def __init__(self, settings: Settings, type: str) -> None:
        declared = [*settings.aliases.items()]
        # A pet is resolved as a person is.
        for own in filter(None, map(settings.types.get, [type, *[PET] * (type == PERSON)])):
            declared += [*own.aliases.items(), *((name, ()) for name in own.names)]
        self._groups: dict[str, set[str]] = defaultdict(set)  # by the key of a form
        self._forms: dict[str, list[Form]] = defaultdict(list)  # by group
        for name, aliases in declared:
            group = form_of(name, type).key
            for form in (form_of(text, type) for text in (name, *aliases)):
                self._groups[form.key].add(group)
                self._forms[group].append(form)

    def groups(self, form: Form) -> set[str]:
        return self._groups.get(form.key, set())

    def identified(self, forms: list[Form]) -> set[str]:
        """The groups that these forms stand for. A form declared twice identifies neither."""
        return {group for form in forms if len(own := self.groups(form)) == 1 for group in own}

    def other_forms(self, form: Form) -> list[Form]:
        return [other for group in sorted(self.groups(form)) for other in self._forms[group]]


# Settings hold tables, so they can't be hashed. Holding them keeps their identity unique.
_built: dict[tuple[int, str], tuple[Settings, Gazetteer]] = {}


def gazetteer(settings: Settings, type: str) -> Gazetteer:
    entry = _built.get((id(settings), type))
    if entry is None:
        if len(_built) > 64:
            _built.clear()
        entry = _built[id(settings), type] = settings, Gazetteer(settings, type)
    return entry[1]
