"""Putting text into Markdown so that it stays text."""

import re
from typing import Any

# Only what could start markup where it stands, so that the page still reads well in an editor.
_MARKUP = re.compile(
    r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s=\d])|&(?=#?\w+;)|^[#>]|#$|:(?=//)|(?<=www)\.|@"
)


class Markdown(str):
    """Text that is markup already."""


def escape(value: Any) -> str:
    if isinstance(value, Markdown):
        return value
    text = "".join(c if c.isprintable() or c == "\u200d" else " " for c in str(value))
    return _MARKUP.sub(lambda match: "&lt;" if match[0] == "<" else f"\\{match[0]}", text)


def code_block(lines: list[str], language: str = "text") -> Markdown:
    text = "\n".join(lines)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return Markdown(f"{fence}{language}\n{text}\n{fence}")
