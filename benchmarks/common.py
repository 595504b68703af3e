"""What the benchmarks share: the real data, and how results are printed."""

import os
import platform
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path


def data_folder() -> Path:
    if "PPIAUDIT_DATA" not in os.environ:
        sys.exit("Set PPIAUDIT_DATA to the folder of real data. docs/results.md says what it holds.")
    return Path(os.environ["PPIAUDIT_DATA"])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def hardware() -> str:
    import llvmlite.binding

    return f"{platform.machine()} ({llvmlite.binding.get_host_cpu_name()}), {os.cpu_count()} cores"
