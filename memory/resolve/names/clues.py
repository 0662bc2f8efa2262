"""What a message says about a name, and what that rules out or supports."""

from dataclasses import dataclass

from memory.lang import kinship
from memory.lang.roles import JOB, KIN, NOUN, read_phrase, role_of
from memory.resolve.holders import Claim, conflicts, gender_of, holds
from memory.resolve.names import places
from memory.resolve.names.given import usual_gender
from memory.resolve.names.levels import EXACT, Level, Veto
from memory.resolve.names.people import given_name, main_forms, title_gender
from memory.resolve.names.words import Form
from memory.resolve.state import State
from memory.schema.links import SELF
from memory.schema.profile import Profile
from memory.schema.spans import PERSON

_GUESSES = (
    Level.REORDERED,
    Level.NICKNAME,
    Level.TYPO,
    Level.SIMILAR,
    Level.FRAGMENT,
    Level.INITIALS,
)
_PLAIN_TITLES = frozenset({"mr", "mrs", "ms", "miss", "mx"})


@dataclass(frozen=True, slots=True)
class Clues:
    title: str = ""
    claim: Claim | None = None  # the role that is given with the name
    pronoun: str = ""  # the gender of a pronoun that can only stand for it
    region: str = ""
    origin: str = ""
    type: str = ""  # what the neighbouring words call for
    context: frozenset[str] = frozenset()
    topics: frozenset[str] = frozenset()  # the nouns and names among them
    is_another: bool = False  # "another Sam"
    is_the_other: bool = False  # "the other Sam"
    is_named: bool = False  # "a man called Sam"
    follows_role: bool = False  # "my brother Sam"
    is_correction: bool = False
    is_speaker: bool = False
    has_changed: bool = False  # "Sam is now my boss"
    others: frozenset[str] = frozenset()  # the entities that it is said not to be
    beside: frozenset[str] = frozenset()  # those that the sentence names in other words

    @property
    def gender(self) -> str:
        role = self.role
        return title_gender(self.title) or (role.phrase.role.gender if role else "")

    @property
    def role(self) -> Claim | None:
        """The role given with it, or by a title such as "Aunt"."""
        titled = role_of(self.title) if self.title else None
        if self.claim is None and titled and titled.group == KIN:
            return Claim(read_phrase(self.title), SELF)
        return self.claim


def veto(state: State, form: Form, clues: Clues, profile: Profile, level: Level) -> Veto | None:
    """Why a name that matches is somebody or something else all the same."""
    if profile.id in clues.others or (profile.id in clues.beside and level in _GUESSES):
        return Veto.TWO
    if clues.is_speaker and profile.speaker and level not in EXACT:
        return Veto.TWO
    if clues.region and any(places.are_different_regions(clues.region, r) for r in profile.regions):
        return Veto.PLACES
    if profile.type != PERSON:
        return None
    if {clues.title, *profile.titles} >= {"mrs", "miss"} and len(form.words) == 1:
        return Veto.TITLES
    if clues.gender and profile.gender not in ("", clues.gender):
        return Veto.TITLES if clues.title else Veto.GENDER
    said, heard = clues.gender or clues.pronoun, gender_of(profile)
    if said and heard not in ("", said) and (clues.gender or level in _GUESSES):
        return Veto.GENDER
    role = clues.role
    if role and not clues.has_changed and conflicts(state, role, profile) == "kin":
        return Veto.ROLES
    return None


def doubt(state: State, form: Form, clues: Clues, profile: Profile, level: Level) -> str:
    """Why a person who matches is left for the user to confirm."""
    role = clues.role
    if role and holds(state, role, profile):
        return ""
    is_whole = len(form.words) > 1 and level in EXACT
    if clues.is_another or (not is_whole and _is_introduced(state, clues, profile, level)):
        return "it is introduced as somebody new"
    if profile.type != PERSON:
        return ""
    if role and not clues.has_changed and conflicts(state, role, profile):
        return "it comes with another role"
    if is_whole:
        return ""
    if role and clues.follows_role and _is_from_elsewhere(state, role, profile, level):
        return "it comes with another role"
    # Nobody calls their own husband "Tom Bradshaw" or "Tom from work".
    is_formal = level is Level.FULLER and all(" " not in text for text in profile.forms)
    is_distant = clues.origin or (is_formal and not role and state.age(profile) != 0)
    if is_distant and _is_my_family(state, profile) and support(state, clues, profile) < 2:
        return "a relative is seldom named that way"
    if (
        clues.origin
        and profile.origins
        and clues.origin not in (*profile.origins, *profile.context)
    ):
        return "it is known from somewhere else"
    return _doubt_about_titles(form, clues, profile, level)


def _is_introduced(state: State, clues: Clues, profile: Profile, level: Level) -> bool:
    """ "A chef called Sam" is not a Sam who is well known already."""
    if clues.claim and clues.claim.phrase.article in ("a", "an"):
        return bool(profile.roles) or state.age(profile) is None
    return clues.is_named and bool(profile.roles) and bool(clues.role or level in _GUESSES)


def _is_from_elsewhere(state: State, role: Claim, profile: Profile, level: Level) -> bool:
    """ "My brother David" is hardly Dr David Chen, nor is "the plumber, Tom" my son."""
    if role.word in profile.hints or role.phrase.role.group == NOUN:
        return False
    is_family = any(kinship.is_family(held[0]) for held in profile.roles)
    if kinship.is_family(role.word):
        has_job = any(kinship.group(held[0]) == JOB for held in profile.roles)
        # A relative is seldom first spoken of by a full name, with no word of who they are.
        is_formal = level not in EXACT and all(" " in text for text in profile.forms)
        is_outsider = has_job or is_formal or bool(profile.origins) or "dr" in profile.titles
        return level in _GUESSES if is_family else is_outsider
    if _is_my_family(state, profile) or (is_family and role.owner and kinship.is_single(role.word)):
        return True
    return level is Level.SURNAME and state.age(profile) not in (0, 1)


def _is_my_family(state: State, profile: Profile) -> bool:
    return any(
        kinship.is_family(word) and state.current_id(of) == SELF for word, of, *_ in profile.roles
    )


def _doubt_about_titles(form: Form, clues: Clues, profile: Profile, level: Level) -> str:
    full = [old for old in main_forms(profile.forms) if len(old.words) > 1]
    if full and len(form.words) > 1:
        return ""
    titles = {clues.title, *profile.titles}
    is_new_title = clues.title and clues.title not in profile.titles
    if is_new_title and "dr" in titles and not _PLAIN_TITLES.isdisjoint(titles):
        return "the titles differ"
    # A surname is shared by a family, so "Mrs Penhale" is hardly "Walter Penhale".
    if full and title_gender(clues.title) and not gender_of(profile):
        stated, given = title_gender(clues.title), given_name(full[0])
    elif len(form.words) > 1 and profile.titles and level is Level.FULLER and not clues.pronoun:
        stated, given = profile.gender, given_name(form)
    else:
        return ""
    fits = not stated or usual_gender(given) in ("", stated)
    return "" if fits else "the title does not suit the given name"


def support(state: State, clues: Clues, profile: Profile) -> int:
    """How much speaks for this entity, beyond its name. A shared noun counts 2."""
    said = said_of(profile)
    points = len(clues.context & said) + len(clues.topics & said)
    if (role := clues.role) and holds(state, role, profile):
        points += 6
    if clues.region in profile.regions or clues.origin in profile.origins:
        points += 6
    if clues.title in profile.titles:
        points += 3
    return points


def said_of(profile: Profile) -> set[str]:
    return {*profile.context, *profile.hints, *(held[0] for held in profile.roles)}
