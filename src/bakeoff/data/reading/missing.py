"""The ways to write that a cell has no value."""

BLANKS = frozenset({"", "?"})

# Only programs write these, so they are missing in any column.
MARKERS = frozenset(
    {"nan", "NaN", "NaT", "null", "NULL", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#NULL!", "#NUM!", "#REF!", "#NAME?"}
    | {
        f"{opening}{case(word)}{closing}"
        for word in ("NA", "N/A", "NaN", "null", "None", "missing", "blank", "empty")
        for case in (str, str.lower, str.upper, str.title)
        for opening, closing in ("<>", "()", "[]")
    }
)

# In text these can be values: North America, a symptom that is absent, the sign of a test.
_WORDS = ("NA", "N/A", "n.a.", "None", "nil", "missing", "unknown", "undefined")
_SIGNS = ("-", "--", "–", "—", ".")

MISSING_AMONG_NUMBERS = frozenset(
    case(word)
    for word in (*BLANKS, *MARKERS, *_WORDS, *_SIGNS)
    for case in (str, str.lower, str.upper, str.title)
)


def is_missing_word(cell: str) -> bool:
    return cell in MISSING_AMONG_NUMBERS
