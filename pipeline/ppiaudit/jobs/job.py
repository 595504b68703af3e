"""What all jobs share."""

import shlex
from pathlib import Path
from typing import Annotated, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict

from ppiaudit.jobs.locations import is_url, split_name

Item = TypeVar("Item")
Distinct = Annotated[tuple[Item, ...], AfterValidator(lambda items: tuple(dict.fromkeys(items)))]


class Job(BaseModel):
    """A field's command-line option is its name with dashes."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    subcommand: ClassVar[str]
    positional: ClassVar[str | None] = None
    location_fields: ClassVar[tuple[str, ...]]
    named_fields: ClassVar[tuple[str, ...]] = ()  # those of them that take NAME=

    name: str
    seed: int = 0

    def locations(self) -> list[str]:
        """Every input."""
        return [location for field in self.location_fields for _, location in self._named(field)]

    def relative_to(self, base: Path) -> Self:
        update: dict[str, object] = {}
        for field in self.location_fields:
            moved = [
                (f"{name}=" if name else "")
                + (location if is_url(location) else str(base / Path(location).expanduser()))
                for name, location in self._named(field)
            ]
            update[field] = tuple(moved) if isinstance(getattr(self, field), tuple) else next(iter(moved), None)
        return self.model_copy(update=update)

    def _named(self, field: str) -> list[tuple[str | None, str]]:
        value = getattr(self, field)
        given = value if isinstance(value, tuple) else [value] * bool(value)
        return [split_name(item) if field in self.named_fields else (None, item) for item in given]

    def command(self, out: Path) -> str:
        """The shell command that runs this job."""
        words = ["ppiaudit", *self.subcommand.split()]
        options = self.model_dump(mode="json", exclude_defaults=True, exclude={"seed"})
        arguments = options.pop(self.positional or "", [])
        for path in arguments if isinstance(arguments, list) else [arguments]:
            words.append(f"./{path}" if path.startswith("-") else path)
        for name, value in {**options, "seed": self.seed, "out": out}.items():
            for item in value if isinstance(value, list) else [value]:
                words += [f"--{name.replace('_', '-')}", *([] if item is True else [str(item)])]
        return shlex.join(words)
