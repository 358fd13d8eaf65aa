"""The record types that a saved model may hold. A file can ask to have nothing else built."""

from typing import TypeVar

Record = TypeVar("Record", bound=type)
STORABLE: dict[str, type] = {}


def storable(cls: Record) -> Record:
    """Mark a dataclass or NamedTuple. Its name and fields become part of the file format."""
    if STORABLE.setdefault(cls.__name__, cls) is not cls:
        raise TypeError(f"Two stored types are called {cls.__name__}.")
    return cls
