"""An entity is the fold of its links."""

from dataclasses import replace

from memory.extract.spans import DESCRIPTOR, PRONOUN
from memory.resolve.profile import Profile
from memory.resolve.protocol import Link


def absorb(profile: Profile | None, link: Link) -> Profile:
    span = link.span
    profile = profile or Profile(link.entity_id or "", span.type)
    if span.kind not in (DESCRIPTOR, PRONOUN) and span.text not in profile.forms:
        forms = (*profile.forms, span.text)[:20]
        profile = replace(profile, forms=forms, name=max(forms, key=len))
    return replace(profile, mentions=profile.mentions + 1, last_seq=link.seq)


def index_keys(profile: Profile) -> set[str]:
    return {f"w:{word}" for form in profile.forms for word in form.casefold().split()}
