"""A dataclass whose fields are a model's settings: reading, changing and checking them."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from bakeoff.errors import BakeoffError, suggest
from bakeoff.models.settings import Settings, is_number, setting, whole


@dataclass(eq=False, kw_only=True)
class Configurable:
    seed: int = setting(0, whole(0), tunable=False)

    def get_params(self, deep: bool = True) -> Settings:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        known = self.get_params()
        for name, value in settings.items():
            if name not in known:
                raise BakeoffError(f"Unknown setting {name!r}; {suggest(name, known)}")
            setattr(self, name, value)
        return self

    def with_settings(self, settings: Settings) -> Self:
        """An unfitted copy."""
        return replace(self, **settings)

    def grid(self) -> dict[str, list[Any]]:
        """The settings that were given as lists, and so are tuned."""
        tunable = (field.name for field in fields(self) if field.metadata["tunable"])
        given = {name: getattr(self, name) for name in tunable}
        return {name: list(v) for name, v in given.items() if isinstance(v, list | tuple)}

    def check_settings(self) -> None:
        grid = self.grid()
        for field in fields(self):
            name, allowed = field.name, field.metadata["allowed"]
            if grid.get(name) == []:
                raise BakeoffError(f"{name} must be {allowed.description}, not an empty list.")
            for value in grid.get(name, [getattr(self, name)]):
                if not allowed.accepts(value):
                    raise BakeoffError(f"{name} must be {allowed.description}, not {value}.")

    def _is_at_an_edge(self, name: str, chosen: Any) -> bool:
        """Is this value of a tuned setting at an end of its list that a longer list could pass?"""
        values = self.grid()[name]
        if len(values) < 2 or not all(map(is_number, values)):
            return False
        if chosen == max(values):
            return True
        return chosen == min(values) and chosen != 0 and self._allows(name, chosen / 2)

    def _allows(self, name: str, value: float) -> bool:
        allowed = {field.name: field.metadata.get("allowed") for field in fields(self)}.get(name)
        return allowed is None or allowed.accepts(value) or allowed.accepts(int(value))
