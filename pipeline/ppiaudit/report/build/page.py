"""What the report of a built benchmark holds."""

from pathlib import Path
from typing import Any

from ppiaudit.omissions import counted, few
from ppiaudit.report.assess.results import PARTNER_WORDS
from ppiaudit.report.page import Page
from ppiaudit.report.results import Results
from ppiaudit.residues.chains import BIT
from ppiaudit.store import schemas
from ppiaudit.store.tables import read_table

MOST_PROTEINS_LISTED = 500


class BuildResults(Results):
    """`proteins` are the rows of `benchmark_proteins`, and `kept` those in the benchmark."""

    def __init__(self, folder: Path | str, manifest: dict[str, Any] | None = None) -> None:
        super().__init__(folder, manifest)
        self.proteins = read_table(Path(folder), schemas.BENCHMARK_PROTEINS).to_pylist()
        self.kept = [protein for protein in self.proteins if not protein["dropped"]]

    def count(self, metric: str, stratum: str = "all") -> int:
        return int(self.estimate("labels", None, metric, stratum).value or 0)


def benchmark_page(results: BuildResults) -> Page:
    n_residues = results.count("residues")
    table = [["Partner", "Proteins", "Residues", "Share"]] + [
        [
            PARTNER_WORDS[partner],
            f"{results.count('proteins', partner):,}",
            f"{results.count('residues', partner):,}",
            f"{results.count('residues', partner) / n_residues:.1%}",
        ]
        for partner in BIT
    ]
    context = {"partners": table, "listed": results.kept[:MOST_PROTEINS_LISTED]}
    return Page(
        "build.html", "A benchmark of binding residues", _finding(results), _cautions(results), [table], context=context
    )


def _finding(results: BuildResults) -> list[str]:
    n_own = sum(not protein["full_sequence"] for protein in results.kept)
    sentences = [
        f"The benchmark has {counted(len(results.kept), 'proteins')} of the {len(results.proteins):,} found, with "
        f"{counted(results.count('residues'), 'annotated residues')}."
    ]
    if (gain := results.estimate("labels", None, "gain", "protein").value) is not None:
        used = "would add" if results.manifest["options"]["single_complex"] else "adds"
        sentences.append(
            f"Merging all complexes of each protein {used} {gain:.0%} to the protein-binding residues of one."
        )
    if n_own:
        sentences.append(f"No full sequence was found for {counted(n_own, 'proteins')}, so a chain's own is used.")
    return sentences


def _cautions(results: BuildResults) -> list[str]:
    notes = []
    if n_partial := sum(not protein["has_interfaces"] for protein in results.kept):
        notes.append(
            f"BioLiP is the only source for {counted(n_partial, 'proteins')}. It lists contacts with peptides but not "
            "with whole proteins, so add their structures before you assess predictors of protein binding."
        )
    if weak := results.manifest["homology"]["kept_despite_weak_hits_to_training"]:
        notes.append(
            f"A hit to a training protein (E < 0.001) was too short or too distant to drop "
            f"{counted(len(weak), 'proteins')}: {few(weak)}."
        )
    return notes
