"""What all jobs share."""

import shlex
from pathlib import Path
from typing import Annotated, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict

Item = TypeVar("Item")
Distinct = Annotated[tuple[Item, ...], AfterValidator(lambda items: tuple(dict.fromkeys(items)))]


class Job(BaseModel):
    """A field's command-line option is its name with dashes."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    subcommand: ClassVar[str]
    positional: ClassVar[str | None] = None

    seed: int = 0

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
