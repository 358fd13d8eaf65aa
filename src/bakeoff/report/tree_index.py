"""tree.json: what the pages need to know of a tree that was drawn."""

from pydantic import BaseModel


class TreeIndex(BaseModel):
    top_is_whole: bool  # tree-top.svg shows all of it
    is_whole: bool  # tree.svg does
    n_rules: int
    rules: list[str]  # the first ones
