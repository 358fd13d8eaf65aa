"""What a column's name suggests. Only whole words count: there is no date in `candidate`."""

import re


def words_of(name: str) -> list[str]:
    """`orderDate`, `ORDER_DATE` and `Order date (UTC)` all begin with order and date."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|[#№]", spaced.casefold())
