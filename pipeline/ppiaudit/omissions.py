"""What was left out, and why."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Omission:
    """`count` things of a `unit` (rows, pairs, ...) were left out of `source`. `names` lists those concerned."""

    source: str
    reason: str
    unit: str
    count: int
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        named = f" ({few(self.names)})" if self.names else ""
        return f"{self.source}: {counted(self.count, self.unit)}: {self.reason}{named}"


def merged(omissions: Iterable[Omission]) -> list[Omission]:
    """One entry per source and reason, and none with a count of 0."""
    totals: dict[tuple[str, str, str], tuple[int, dict[str, None]]] = {}
    for omission in omissions:
        key = (omission.source, omission.reason, omission.unit)
        count, names = totals.get(key, (0, {}))
        totals[key] = (count + omission.count, names | dict.fromkeys(omission.names))
    return [Omission(*key, count, tuple(names)) for key, (count, names) in totals.items() if count]


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


def few(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")
