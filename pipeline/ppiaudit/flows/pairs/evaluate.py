"""`pairs evaluate`: from the user's files to a result folder."""

from pathlib import Path
from typing import Any

from ppiaudit.errors import InputError
from ppiaudit.flows.flow import Flow, Inputs
from ppiaudit.flows.graph import Graph, Stage, Stages
from ppiaudit.flows.pairs import gather
from ppiaudit.flows.pairs.crossval import add_cross_validations
from ppiaudit.flows.pairs.domains import read_hits
from ppiaudit.flows.pairs.kernels import add_kernel
from ppiaudit.flows.pairs.network import Network, build_network, restrict_to_domains
from ppiaudit.flows.pairs.sampling import add_repeats, sampling_omissions
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.omissions import Omission
from ppiaudit.report.evaluate.page import evaluation_page
from ppiaudit.report.evaluate.results import PairResults
from ppiaudit.store import schemas
from ppiaudit.store.tables import read_sequences, read_table, write_omissions


def evaluate(graph: Graph, job: EvaluateJob, inputs: Inputs, folder: Path) -> Stages[dict[str, Any]]:
    """Each stage ends before the next starts, so that bad input is refused ahead of the heavy work."""
    interactions, sequences = inputs.file("interactions", job.interactions), inputs.file("sequences", job.sequences)
    domains = inputs.file("domains", job.domains) if job.domains else None
    piece = yield from build_network(graph, interactions, sequences, [inputs.file("avoid", path) for path in job.avoid])
    if domains and job.needs_domains:
        piece = yield from restrict_to_domains(graph, piece, domains)
    network = Network.stored_in(piece)
    _check_domain_weight(job, network)
    proteins = list(read_sequences(network.proteins.path))

    repeats = add_repeats(graph, job, network, rewired=False)
    if "rewired" in job.null:
        repeats += add_repeats(graph, job, network, rewired=True)
    yield Stage("Drawing negatives")

    n_proteins = len(proteins)
    kernels = {
        model: add_kernel(graph, network, model, n_proteins=n_proteins, weight=job.domain_weight)
        for model in job.svm_models
    }
    cross_validations = [
        added
        for repeat in repeats
        for added in add_cross_validations(graph, job, repeat, kernels, n_proteins=n_proteins)
    ]
    yield Stage("Cross-validating", heavy=True)

    gather.write_result_tables(folder, job.name, proteins, cross_validations)
    unused = Omission(
        "domains", "only --model pfam uses them", "files", int(bool(job.domains) and not job.needs_domains)
    )
    write_omissions(folder, [*network.omissions, unused, *sampling_omissions(job, repeats)])
    n_interactions = len(read_table(network.positives.path, schemas.POSITIVES))
    return {"network": {"proteins": n_proteins, "interactions": n_interactions}}


def _check_domain_weight(job: EvaluateJob, network: Network) -> None:
    if network.domains and job.domain_weight in ("score", "evalue"):
        for hit in read_hits(network.domains.path):
            if getattr(hit, job.domain_weight) is None:
                raise InputError(
                    f"{job.domains} gives no {job.domain_weight} for {hit.domain} in {hit.protein}. Add a column "
                    f"named {job.domain_weight}, or use another --domain-weight."
                )


EVALUATE = Flow([schema.file_name for schema in gather.TABLES], evaluate, PairResults, evaluation_page)
