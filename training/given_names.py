"""Write memory/resolve/data/given_names.toml from the person providers of Faker's locales."""

import pkgutil
import re
import textwrap
from collections import Counter
from importlib import import_module
from pathlib import Path

from anyascii import anyascii
from faker.providers import person

TARGET = Path(__file__).parent.parent / "memory" / "resolve" / "data" / "given_names.toml"
HEADER = """\
# Given names by the sex that usually bears them: a hint for pronouns, never a veto.
# Written by training/given_names.py from Faker's person providers.
# Faker is Copyright (c) 2012 Daniele Faraglia, under the MIT licence.
"""
LONG_LIST = 1200  # a locale with more names than this lists very rare ones too


def count_locales(attribute: str) -> Counter[str]:
    """In how many locales each name stands; a name from a long list counts half."""
    counts = Counter[str]()
    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        names = vars(provider).get(attribute, ())
        if isinstance(names, property):
            continue
        latin = {anyascii(name).lower() for name in names if max(name, default="") < "\u0250"}
        weight = 1 if len(latin) > LONG_LIST and not locale.name.startswith("en") else 2
        counts.update({name: weight for name in latin if re.fullmatch("[a-z]{2,}", name)})
    return counts


def main() -> None:
    female, male = count_locales("first_names_female"), count_locales("first_names_male")
    table: dict[str, list[str]] = {"female": [], "male": [], "either": []}
    for name, count in sorted((female + male).items()):
        if count > 1:
            share = female[name] / count
            table["female" if share >= 0.8 else "male" if share <= 0.2 else "either"].append(name)
    entries = (f'{key} = """\n{textwrap.fill(" ".join(v), 100)}\n"""\n' for key, v in table.items())
    TARGET.write_text(HEADER + "".join(entries), encoding="utf-8")


if __name__ == "__main__":
    main()
