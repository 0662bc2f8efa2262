"""Find secrets by their shape or by the words before them, in text that no model has read."""

import re
from collections.abc import Iterator
from functools import cache

from memory.lang import wordlists

Offsets = tuple[int, int]

_WORDS = wordlists.load("secret_words")


def choice(key: str) -> str:
    return "|".join(_WORDS[key].split())


KINDS = {kind: "|".join(listed.split()) for kind, listed in _WORDS["kinds"].items()}
REACH = 60  # characters from a word like "password" to its value

# Unlike `\b`, these let "DB_PASSWORD" count.
_KIND = re.compile(
    "(?<![a-z])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in KINDS.items()) + ")(?![a-z])", re.I
)
_LOCK = re.compile(rf"\b(?:{choice('locks')})\b", re.I)
_PAPER = re.compile(rf"\b(?:{choice('papers')})\W{{1,2}}(?:\w+\s)?$", re.I)
_LINK = (
    rf"(?:[\"']?\s{{0,3}}[:=,#]?\s{{0,3}}|[^.!?\n]{{0,{REACH}}}?(?:\b(?:{choice('linking')})|:)\s)"
)
_DIGITS = r"[A-Z]{0,4}\d(?:[ -]?\d){2,}[A-Z#*]?(?![\w%/]|[.,:]\d)"
_MIXED = r"(?=[^\s\"'`]{0,40}(?:\d|[a-z][!@#$%&*]\w))[^\s\"'`(){}\[\]<>]{4,}(?<![.,;:?])(?![\w(\[])"
_VALUES = {
    kind: re.compile(rf"{_LINK}[\"'`“‘]?(?<!\w)({value})")
    for kind, value in {
        "password": _MIXED,
        "key": _MIXED,
        "code": _DIGITS,
        "number": _DIGITS,
    }.items()
}
_WORD_VALUE = re.compile(
    r"(?:(?: for [\w ]{1,30}?)? (?:is|was) |[\"']?\s?[:=]\s?)[\"'`“‘]?"
    rf"(?!(?:{choice('states')})\b)"
    r"([^\W\d][\w-]{5,})(?=[\"'`”’]|[.,;!]?(?:$|\n)|[.,;!]\s)"
)
_CARD = r"\d{4}([ -])\d{4}\1\d{4}\1\d{4}|3\d{3}([ -])\d{6}\2\d{5}|[3-6]\d{14,15}"
_SHAPES = re.compile(
    rf"(?<![\w.-])(?:{_CARD}|\d{{3}}-\d\d-\d{{4}}|[A-Z]{{2}}\d\d ?[A-Z\d]{{4}}(?: ?\d{{4}}){{2,6}}"
    r"(?: ?\d{1,3})?)(?![\w-])"
)
# With no word like "code": "the gate is 4471", "you get in the door with 9021#".
_OPENS = re.compile(
    rf"\b(?:{choice('keypads')})(?:['’]s|:| is| (?:opens )?with) "
    r"(#?\d{4,8}[#*]?)(?![\w%/]|[.,:]\d)",
    re.I,
)
_LONG = re.compile(r"\S{16,}")
_BEARER = re.compile(r"\bBearer ([\w.~+/=-]{12,})")
_RANDOM = re.compile(r"(?<![\w+/.%=-])[\w+/-]{32,}={0,2}")
_SWITCH = re.compile(r"[a-z](?=[A-Z\d])|\d(?=[A-Za-z])")
_REST = re.compile(r"[\w.+/=-]*(?<!\.)")


def detect(text: str) -> Iterator[Offsets]:
    yield from (match.span() for match in _SHAPES.finditer(text))
    yield from (match.span(1) for match in _BEARER.finditer(text))
    yield from (match.span(1) for match in _OPENS.finditer(text))
    for token in _LONG.finditer(text):
        yield from ((token.start() + a, token.start() + b) for a, b in _keys(token[0]))
    for cue in _KIND.finditer(text):
        if value := _value_after(cue, text):
            yield value.span(1)


def kinds_in(text: str) -> set[str]:
    return {match.lastgroup or "" for match in _KIND.finditer(text)}


def is_card(value: str) -> bool:
    return bool(re.fullmatch(_CARD, value))


def _value_after(cue: re.Match[str], text: str) -> re.Match[str] | None:
    kind, word = cue.lastgroup or "", cue[0].lower()
    value = _VALUES[kind].match(text, cue.end())
    if value is None:
        is_password = kind == "password" and word != "login"
        return _WORD_VALUE.match(text, cue.end()) if is_password else None
    low = max(0, cue.start() - REACH // 2)
    if word in wordlists.words("secret_words", "of_locks"):
        return value if _LOCK.search(text, low, value.start(1)) else None
    if kind == "key":
        return value if len(value[1]) >= 8 and not value[1][0].isdigit() else None
    if kind == "number" and word.rstrip(".") in wordlists.words("secret_words", "vague"):
        return value if _PAPER.search(text, low, cue.start()) and len(value[1]) > 5 else None
    return value


def _keys(token: str) -> Iterator[Offsets]:
    for pattern in _vendor_patterns():
        for match in pattern.finditer(token[:2000]):
            if match[0].startswith("://"):  # the password in a URL
                yield match.span(1)
            elif rest := _REST.match(token, match.end()):
                yield match.start(), max(match.end(), rest.end())
    for match in _RANDOM.finditer(token):
        # Paths and identifiers change case less often, and a hash has only one.
        is_mixed = match[0] not in (match[0].lower(), match[0].upper())
        if is_mixed and len(_SWITCH.findall(match[0])) * 5 >= len(match[0]):
            yield match.span()


@cache
def _vendor_patterns() -> list[re.Pattern[str]]:
    """Only their patterns are used: a detector's `verify` would send the key to its vendor."""
    from detect_secrets.plugins import (
        aws,
        basic_auth,
        github_token,
        gitlab_token,
        jwt,
        openai,
        pypi_token,
        sendgrid,
        slack,
        stripe,
    )

    detectors = (
        *(aws.AWSKeyDetector(), basic_auth.BasicAuthDetector(), jwt.JwtTokenDetector()),
        *(github_token.GitHubTokenDetector(), gitlab_token.GitLabTokenDetector()),
        *(openai.OpenAIDetector(), pypi_token.PypiTokenDetector(), slack.SlackDetector()),
        *(sendgrid.SendGridDetector(), stripe.StripeDetector()),
    )
    return [pattern for detector in detectors for pattern in detector.denylist]
