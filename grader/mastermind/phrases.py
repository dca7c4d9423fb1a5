"""What students' own words tend to mean. These are hints: behaviour settles what it can."""

from __future__ import annotations

import re
from functools import lru_cache

from gradeline import words

WIN = (
    r"congrat|\byou(?:'ve| have)? (?:just )?w[io]n\b(?!')|\bwinner\b|\bvictor(?:y|ious)\b|\w wins\b"
    r"|\byou(?:'ve| have)? (?:correctly |finally )?(?:guessed|cracked|solved|found|broken?) the\b"
)
PLAIN_WIN = r"congrat|\byou(?:'ve| have)? w[io]n\b(?!')"
PRAISE = (
    r"\b(?:got|did|guessed|nailed|cracked|solved|found) it\b|solved|cracked|well done|success"
    r"|(?:good|great|nice) (?:job|work)|that'?s (?:it|right|correct)|correct!|bravo|hooray"
)
LOSS = (
    r"\byou(?:'ve| have)? los[et]|\bloser\b|(?:out of|no more) (?:\w+ )?(?:guess|turn|tri|attempt)"
    r"|\bran out|\brun out|better luck|too bad|\bsorry\b|\bfailed|\bdefeat|used (?:up )?all"
    r"|(?:did|could)(?: not|n'?t) (?:guess|crack|solve|find|get|win)|too many (?:guess|tri|attem)"
    r"|\b(?:i|computer) wins?\b|time'?s up"
    r"|\b(?:no|0) (?:guesses|turns|tries|attempts) (?:left|remain)"
)
#: Words that feedback may have too.
MILD_REFUSAL = r"\bmust\b|\bonly\b|\bplease\b|already"
REFUSAL = (
    r"invalid|\bvalid|\berror|unknown|unrecogni|not (?:an? |one of|allowed|recogni|understood)"
    rf"|(?:is|do|did)n'?t (?:an? |know|understand|recogni)|{MILD_REFUSAL}"
)
TOO_SHORT = (
    r"\bshort\b|too (?:few|little|small|brief)|(?:not|n'?t)(?: \w+){0,2} enough|missing"
    r"|(?:fewer|less|shorter) than|(?:need|add|enter|type|use)s? (?:\w+ ){0,2}more\b(?! than)"
    r"|\blonger\b(?! than)|at least"
)
TOO_LONG = (
    r"\blong\b(?<!letters long)(?<!characters long)(?<!colors long)(?<!elements long)(?! enough)"
    r"(?<!how long)|too (?:many|much|big|large|lengthy)|(?:more|longer|greater) than|\bextra\b"
    r"|\b(?:shorter|fewer|less)\b(?! than)|at most|exceed"
)
PLAINLY_SHORT_OR_LONG = r"\btoo? (?:short|long|few|many)\b|not (?:long )?enough"
ABOUT_LENGTH = r"\b(?:4|four)\b|length|number of|how many"
POSITIONS = r"posi?t|\bplace|\bspot|\bslot|\blocat|\bexact|\border|\bindex|\bbull"
ELEMENTS = r"el[ei]?ment|colou?r|letter|char|misplaced|\bcow"
ELSEWHERE = r"wrong|incorrect|misplaced|\bnot\b|different|out of|other"
TRIES = r"(?:guess(?:es)?|tr(?:y|ies|ys)|attempts?|turns?|moves?|rounds?|go(?:es)?|shots?|steps?)"
CONFIRMING = r"\bsure\b|really|confirm|certain|(?<!play )again to|once more|resume|go back"
#: What shows that source code prints in colour.
COLOR_CODES = r"\\(?:e|033|x1b|u001b)\[[\d;#{]*(?:m|\w+\})|colorize|rainbow|colorama|termcolor"
RANKING = r"top\W*(?:10|ten|\d)|leader\W?board|high\W?scores|hall of fame|rankings?\b"


@lru_cache(maxsize=4096)
def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text.lower().replace("’", "'")))


def stems(text: str) -> set[str]:
    """The words, with no digits and no plural endings."""
    return set().union(*map(line_stems, text.splitlines()))


@lru_cache(maxsize=4096)
def line_stems(line: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(line) if word.isalpha() and len(word) > 1)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<=[^s])s$", "", word)


def new_lines(text: str, *earlier: str) -> str:
    """The lines that none of the earlier texts had, whatever their numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    seen = {shape(line) for old in earlier for line in old.splitlines()}
    return "\n".join(line for line in text.splitlines() if line.strip() and shape(line) not in seen)
