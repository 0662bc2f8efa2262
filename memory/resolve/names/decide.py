"""Decide which entity a name is: fetch candidates, apply vetoes, score by level, and sort."""

from dataclasses import dataclass, replace

from memory.resolve.holders import likely_gender
from memory.resolve.names import keys, places
from memory.resolve.names.clues import Clues, doubt, said_of, support, veto
from memory.resolve.names.declared import gazetteer
from memory.resolve.names.given import is_given_name
from memory.resolve.names.levels import EXACT, SPELLING, Level, Verdict, Veto
from memory.resolve.names.people import compare_people
from memory.resolve.names.things import compare_things, distinctive
from memory.resolve.names.words import Form, form_of, is_code
from memory.resolve.state import Decision, State
from memory.schema.links import CREATED, MERGED, REVIEW
from memory.schema.profile import Profile
from memory.schema.spans import NAMED_TYPES, ORGANIZATION, PERSON, PLACE, Span

TIE = 0.025  # scores closer than this are equal
LIFT = 0.04  # what real context adds to a doubtful level
DOUBTFUL = 0.87  # the score of a good match that something speaks against
SURE_OF_TYPE = 0.8  # the extractor's confidence from which its type counts
MOST_CANDIDATES = 5  # that a review shows
_LIFTABLE = (Level.LONGER, Level.FRAGMENT, Level.SIMILAR)
_CORRECTABLE = (Veto.GIVEN_NAMES, Veto.SURNAMES, Level.SIMILAR, Level.TYPO)


@dataclass(frozen=True, slots=True)
class Match:
    profile: Profile
    level: Level
    score: float
    reason: str
    support: int = 0


def decide_name(state: State, span: Span, clues: Clues) -> Decision:
    if state.settings.strategy == "none":
        return Decision(CREATED, "the strategy merges no names", score=1.0)
    return _Search(state, span, clues).decide()


class _Search:
    def __init__(self, state: State, span: Span, clues: Clues) -> None:
        self.state, self.span, self.clues = state, span, clues
        self.form = form_of(span.text, span.type)
        self.strategy = state.settings.strategy
        self.merge_from, self.review_from = state.settings.thresholds(span.type)
        self.gazetteer = gazetteer(state.settings, span.type)
        self.vetoes: list[Veto] = []
        self.seen: dict[str, Profile] = {}

    def decide(self) -> Decision:
        form, type = self.form, self.span.type
        declared = [keys.name_key(other) for other in self.gazetteer.other_forms(form)]
        own = [keys.name_key(form), *declared]
        # Each round is one query. Only the name itself can beat what the next would find.
        matches = self._matches(own if len(form.words) > 1 else own + keys.near_keys(form, type))
        if self.strategy != "exact" and not any(m.score == 1 for m in matches):
            matches += self._matches(keys.near_keys(form, type) + self._keys_of_other_types())
            if not any(map(self._beats_any_nickname, matches)):
                matches += self._matches(keys.far_keys(form, type))
        if len(form.key) == 1 or not (type == PERSON or distinctive(form)):  # these are in no index
            matches += self._among(self.state.in_window())
        if self.strategy == "semantic":
            matches += self._by_meaning(matches)
        matches = sorted(
            (m for m in matches if m.score >= self.review_from), key=lambda m: -m.score
        )
        return self._under_another_type(matches) or self._sort(matches)

    def _beats_any_nickname(self, match: Match) -> bool:
        is_close = match.score >= Level.SHORTENING.score and match.level is not Level.USED_BEFORE
        return is_close and _may_be(match.profile, self.clues.gender or self.clues.pronoun)

    def _keys_of_other_types(self) -> list[str]:
        forms = (form_of(self.span.text, type) for type in (PERSON, ORGANIZATION))
        return [keys.name_key(form) for form in forms] + keys.short_place_keys(self.form)

    def _matches(self, wanted: list[str]) -> list[Match]:
        return self._among(self.state.fetch(wanted))

    def _among(self, profiles: list[Profile]) -> list[Match]:
        fresh = [p for p in profiles if p.id not in self.seen and p.forms]
        self.seen.update((profile.id, profile) for profile in fresh)
        found = (self._match(p, self.form) for p in fresh if p.type == self.span.type)
        return [match for match in found if match]

    def _compare(self, profile: Profile, form: Form) -> Verdict:
        if groups := self.gazetteer.groups(form):
            known = self.gazetteer.identified([form_of(t, profile.type) for t in profile.forms])
            if known and len(groups) == 1:
                return Level.DECLARED if groups <= known else Veto.DECLARED
            if groups & known:
                return Level.AMBIGUOUS
        if profile.type == PERSON:
            return compare_people(form, profile.forms, self.clues.title, profile.titles)
        return compare_things(form, profile.forms, profile.type)

    def _match(self, profile: Profile, form: Form) -> Match | None:
        level = self._compare(profile, form)
        if level is Level.DECLARED:
            return Match(profile, level, level.score, level.reason)
        if self.clues.is_correction and level in _CORRECTABLE:
            level = Level.CORRECTED
        if isinstance(level, Level) and self._allows(level):
            ruled_out = veto(self.state, form, self.clues, profile, level)
            if ruled_out is None:
                return self._scored(profile, form, level)
            level = ruled_out
        if isinstance(level, Veto):
            self.vetoes.append(level)
            self.seen[profile.id] = replace(profile, forms=())  # no other route may match it
        return None

    def _allows(self, level: Level) -> bool:
        if self.strategy == "composite" or level in EXACT or level is Level.AMBIGUOUS:
            return True
        return self.strategy == "fuzzy" and level in SPELLING

    def _scored(self, profile: Profile, form: Form, level: Level) -> Match:
        points = support(self.state, self.clues, profile)
        why = doubt(self.state, form, self.clues, profile, level)
        if level in (Level.FULLER, Level.LONGER) and self.span.confidence < SURE_OF_TYPE:
            why = why or "the added words may be no part of it"
        if why:
            return Match(profile, level, min(level.score, DOUBTFUL), f"{level.reason}, but {why}")
        if level is Level.LONGER and not set(form.words[1:]).isdisjoint(said_of(profile)):
            points += 2  # "Brindle is my bank", then "Brindle Bank"
        if (
            level is Level.FRAGMENT
            and profile.type != PERSON
            and self.state.age(profile) is not None
        ):
            points += 2  # "the Trust", just after its full name
        if level in _LIFTABLE and points >= 2 and self.strategy == "composite":
            reason = f"{level.reason}, in the same context"
            return Match(profile, level, level.score + LIFT, reason, points)
        return Match(profile, level, level.score, level.reason, points)

    def _by_meaning(self, matches: list[Match]) -> list[Match]:
        from memory.models.embedder import load_embedder

        embedder = load_embedder(self.state.settings)
        matched = {match.profile.id for match in matches}
        recent = [p for p in self.state.in_window() if p.id not in self.seen and p.forms]
        others = [
            profile
            for profile in (*self.seen.values(), *recent)
            if profile.type == self.span.type and profile.forms and profile.id not in matched
            if not isinstance(self._compare(profile, self.form), Veto)
            if not veto(self.state, self.form, self.clues, profile, Level.SIMILAR)
        ][: self.state.settings.candidate_limit]
        if not embedder or not others or any(map(is_code, self.form.words)):
            return []
        vectors = embedder.embed([self.span.text, *(profile.name for profile in others)])
        return [
            Match(profile, Level.SIMILAR, min(0.99, float(cosine)), "a name of similar meaning")
            for profile, cosine in zip(others, vectors[1:] @ vectors[0], strict=True)
        ]

    def _sort(self, matches: list[Match]) -> Decision:
        if not matches:
            apart = f", apart from a similar one: {self.vetoes[0].value}" if self.vetoes else ""
            return Decision(CREATED, "a new name" + apart, score=1.0)
        good = [match for match in matches if match.score >= self.merge_from]
        if self.clues.is_the_other and len(matches) == 2:
            other = min(matches, key=lambda match: match.profile.last_seq)
            if other.level.score >= self.merge_from:
                return Decision(MERGED, "the other of two", other.profile.id, other.level.score)
        if not good:
            best = matches[0]
            is_tie = len(matches) > 1 and all(m.level is Level.AMBIGUOUS for m in matches)
            return _review(matches, best.reason, founds=not is_tie)
        tied = [match for match in good if match.score > good[0].score - TIE]
        winner = self._by_context(good, tied) if len(good) > 1 else good[0]
        if winner is None:
            return _review(tied, f"a tie: {tied[0].reason} fits more than one", founds=False)
        traits = {"corrects": winner.level is Level.CORRECTED}
        return Decision(MERGED, winner.reason, winner.profile.id, winner.score, traits=traits)

    def _by_context(self, good: list[Match], tied: list[Match]) -> Match | None:
        """The one of several good matches that the message points at."""
        apart = self.state.known.kept_apart(tied[0].profile.id) if len(tied) == 1 else set()
        pool = [match for match in good if match.profile.id not in apart]
        if gender := self.clues.gender or self.clues.pronoun:
            pool = [match for match in pool if _may_be(match.profile, gender)] or pool
            tied = [match for match in tied if match in pool] or pool
        first, *rest = sorted(pool, key=lambda match: -match.support)
        lead = first.support - (rest[0].support if rest else 0)
        if first not in tied and lead >= 2:
            return replace(first, reason=f"{first.reason}, chosen by context")
        if len(tied) == 1:
            return tied[0]
        first, second, *_ = sorted(tied, key=lambda match: -match.support)
        if first.support >= second.support + 2:
            return replace(first, reason=f"{first.reason}, chosen by context")
        first, second, *_ = sorted(tied, key=lambda match: -self.state.presence(match.profile))
        if self.state.presence(first.profile) > max(1, 2.5 * self.state.presence(second.profile)):
            return replace(first, reason=f"{first.reason}, of the one being talked about")
        speakers = [match for match in tied if match.profile.speaker == self.span.text]
        return speakers[0] if speakers else None

    def _under_another_type(self, matches: list[Match]) -> Decision | None:
        """The extractor often gives a known name the wrong type, but one name may be two things."""
        cue, type = self.clues.type, self.span.type
        others = [p for p in self.seen.values() if p.type != type and p.forms]
        if not others or cue == type or type not in NAMED_TYPES:
            return None
        found = (self._match(p, form_of(self.span.text, p.type)) for p in others)
        rivals = [m for m in found if m and m.level.score >= Level.TYPO.score and self._can_be(m)]
        rivals.sort(key=lambda m: (m.profile.type != cue, -m.score, -m.support))
        if not rivals:
            return None
        best = rivals[0]
        if own := [match for match in matches if match.score >= self.merge_from]:
            is_better = best.score > own[0].score + TIE and not self._is_plausible()
            if best.profile.type != cue and best.support < own[0].support + 5 and not is_better:
                return None
        elif best.profile.type != cue and best.support < 4 and self._is_plausible():
            reason = "the same name under another type"
            doubtful = [replace(match, score=DOUBTFUL) for match in rivals]
            is_open = best.level in EXACT and not cue and self.review_from <= DOUBTFUL
            return _review(doubtful, reason, founds=True) if is_open else None
        retyped = replace(self.span, type=best.profile.type)
        decision = decide_name(self.state, retyped, replace(self.clues, type=retyped.type))
        if decision.action == CREATED:
            return None
        return replace(decision, reason=f"{decision.reason}, known under another type")

    def _can_be(self, rival: Match) -> bool:
        """Whether this is more than a place's name inside that of a firm, or the like."""
        if rival.level in (*EXACT, Level.OTHER_NAME, Level.TRANSLITERATION):
            return True
        if rival.level in (Level.FULLER, Level.INNER, Level.INITIALS):
            return False
        if rival.level in (Level.TYPO, Level.NICKNAME):
            is_called_for = rival.profile.type == self.clues.type
            return is_called_for or (rival.level is Level.TYPO and not self._is_plausible())
        is_place = self.span.type == PLACE and places.look_up(self.form) is not None
        return (
            not (is_place and rival.profile.type != self.clues.type) and rival.profile.type != PLACE
        )

    def _is_plausible(self) -> bool:
        """Whether the name could well be a new thing of the type that the extractor gave it."""
        if self.span.confidence < SURE_OF_TYPE or self.span.text.islower():
            return False
        if self.span.type == PLACE:
            return places.look_up(self.form) is not None
        is_lone = len(distinctive(self.form)) == len(self.form.words) == 1
        return self.span.type == PERSON and is_lone and is_given_name(self.form.words[0])


def _may_be(profile: Profile, gender: str) -> bool:
    return not gender or likely_gender(profile) in ("", gender)


def _review(matches: list[Match], reason: str, founds: bool) -> Decision:
    ids = tuple(match.profile.id for match in matches[:MOST_CANDIDATES])
    return Decision(REVIEW, reason, None, matches[0].score, ids, founds=founds)
