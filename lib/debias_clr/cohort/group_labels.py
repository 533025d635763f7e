"""What a recorded label says of gender, ethnicity or race. Every word of it must be understood."""

import re
import unicodedata

from debias_clr.cohort import group_words as words

GENDERS = {"f|female|woman": "female", "m|male|man": "male"}
NEITHER_GENDER = r"other|x|o|non ?binary|ambiguous"
# One letter for each kind of word, so that a label's grammar is a short pattern.
KINDS = {
    "R": "|".join(words.RACES.values()),
    "M": words.SEVERAL_RACES,
    "O": words.OTHER,
    "H": words.HISPANIC,
    "G": words.ORIGIN,
    "U": words.UNKNOWN,
    "N": words.NOT,
    "Y": words.YES,
    "|": words.OR,
    ",": words.AND,
    ";": ";",
    "": words.FILLER,
}
MAX_PHRASE_WORDS = 7
ANY_HISPANIC = r"O?H(?:[,|]*O?H)*"
# "No, not of Hispanic or Latino origin", or "Hispanic: No". What "not Hispanic or Black" denies
# is unclear, so it does not match.
DENIED = rf"(?:N,?)?N(?>{ANY_HISPANIC})(?!,?\|[^N])|{ANY_HISPANIC},?N$"


class UnreadLabelError(ValueError):
    """Some word of a label, or the way that its words combine, is not understood."""


def read_label(label: str, column: str) -> str | None:
    """The label's group, or None for unknown. A column of the study's own keeps its labels."""
    plain = _plain(label)
    if _says_unknown(plain):
        return None
    if column == "gender":
        return _gender(plain)
    if column in ("ethnicity", "race"):
        return _race_and_ethnicity(plain)[column]
    return label


def _plain(label: str) -> str:
    text = unicodedata.normalize("NFKC", label).lower().replace("_", " ")
    text = re.sub(r"[,/&+]", " , ", text).replace("|", ";")
    text = re.sub(r"\bno[nt](?=hisp|latin)", "non ", text)
    text = re.sub(r"\bnh\b", "non hispanic", text)
    # A sign that can negate or doubt stays, as a word that nothing knows.
    return " ".join(re.findall(r"\w+|[,;<>!~≠¬]|\?(?=\W*$)", text))


def _phrases(plain: str) -> list[tuple[str, str]]:
    """The label as known phrases, each as long as it can be, with their kinds."""
    rest, found = plain.split(), []
    while rest:
        for length in range(min(len(rest), MAX_PHRASE_WORDS), 0, -1):
            phrase = " ".join(rest[:length])
            if kinds := [kind for kind, known in KINDS.items() if re.fullmatch(known, phrase)]:
                found.append((kinds[0], phrase))
                rest = rest[length:]
                break
        else:
            raise UnreadLabelError
    return found


def _says_unknown(plain: str) -> bool:
    if re.fullmatch(rf"[?,; ]*|(?:{words.UNKNOWN}) (?:if|whether) .*", plain):
        return True
    try:
        kinds = "".join(kind for kind, _ in _phrases(plain))
    except UnreadLabelError:
        return False
    return "U" in kinds and set(kinds) <= set("UO,;|")


def _gender(plain: str) -> str | None:
    for known, gender in GENDERS.items():
        if re.fullmatch(known, plain):
            return gender
    if re.fullmatch(NEITHER_GENDER, plain):
        return None
    raise UnreadLabelError


def _race_and_ethnicity(plain: str) -> dict[str, str | None]:
    phrases = _phrases(plain)
    kinds = "".join(kind for kind, _ in phrases)
    kinds, denials = re.subn(DENIED, ",", kinds)
    kinds = re.sub(r"^Y,?(?=O?H)|(?<=H),?Y$", "", kinds)
    # "Other Asian" is one race, and "Asian, Other" is two.
    kinds = re.sub(r"O(?=[RHG])|(?<=[RHG])O", "", kinds)
    says_something = denials or set(kinds) & set("RMOHG")
    either_or = re.search(r"H,?\|[RMO]|[RMO],?\|H", kinds)
    # In "not Hispanic, Hispanic", the second is another answer, and not one more word denied.
    said_twice = denials == 1 and "H" not in kinds and plain.split().count("hispanic") > 1
    if set(kinds) & set("NYU") or not says_something or either_or or said_twice:
        raise UnreadLabelError

    races = {
        race
        for race, known in words.RACES.items()
        if any(re.fullmatch(known, phrase) for _, phrase in phrases)
    }
    race = races.pop() if len(races) == 1 and not set(kinds) & set("MO") else None
    if "H" in kinds:
        return {"race": race, "ethnicity": None if denials else "hispanic"}
    return {"race": race, "ethnicity": "non-hispanic" if denials or race else None}
