"""`pairs evaluate`: from the user's files to a result folder."""

import platform
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ppiaudit
from ppiaudit.errors import InputError
from ppiaudit.flows import gather
from ppiaudit.flows.cluster import Cluster
from ppiaudit.flows.crossval import add_cross_validations
from ppiaudit.flows.domains import read_hits
from ppiaudit.flows.graph import Graph
from ppiaudit.flows.kernels import add_kernel
from ppiaudit.flows.network import Network, build_network, restrict_to_domains
from ppiaudit.flows.progress import Progress
from ppiaudit.flows.sampling import add_repeats, sampling_omissions
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.omissions import Omission
from ppiaudit.report.page import REPORT, write_report
from ppiaudit.report.results import Results
from ppiaudit.store import schemas
from ppiaudit.store.keys import NUMERICAL_LIBRARIES, HashedFile, code_version
from ppiaudit.store.results import MANIFEST, new_run, write_manifest
from ppiaudit.store.tables import read_omissions, read_sequences, read_table, write_omissions

FILES = [*(schema.file_name for schema in gather.TABLES), gather.SUMMARY_TSV, REPORT, MANIFEST]


def evaluate(
    job: EvaluateJob,
    out: Path | str,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    store: Path | str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Run `job` into the folder `out`, on `workers` local processes or on the cluster at `scheduler`.

    Pieces found in `store` (by default `out/store`) are reused.
    """
    if workers and scheduler:
        raise InputError("--workers starts a local cluster and --scheduler uses a running one. Give only one.")
    out, progress = Path(out), progress or Progress()
    started = datetime.now(UTC)
    paths = {"interactions": [job.interactions], "sequences": [job.sequences], "avoid": job.avoid}
    paths["domains"] = [job.domains] if job.domains else []
    inputs = {role: [HashedFile.of(path) for path in paths[role]] for role in paths}

    with new_run(out, FILES) as folder:
        cluster = Cluster(workers=workers, scheduler=scheduler, progress=progress)
        graph = Graph(Path(store or out / "store"), cluster, progress)
        try:
            with cluster:
                size = _run(graph, job, inputs, folder)
        finally:
            graph.discard_unfinished()
        manifest = {
            "command": job.command(out),
            "started": started.isoformat(timespec="seconds"),
            "options": job.model_dump(mode="json"),
            "inputs": [
                {"role": role, "path": str(path), "sha256": file.key, "bytes": file.size}
                for role in paths
                for path, file in zip(paths[role], inputs[role], strict=True)
            ],
            "network": size,
            "left_out": [asdict(omission) for omission in read_omissions(folder)],
            "stages": graph.stages,
            "versions": _versions(),
        }
        results = Results.read(folder, manifest)
        write_report(folder, results)
        write_manifest(folder, {**manifest, "not_converged": results.not_converged()})
    return results


def _run(graph: Graph, job: EvaluateJob, inputs: dict[str, list[HashedFile]], folder: Path) -> dict[str, int]:
    """Each stage ends before the next starts, so that bad input is refused ahead of the heavy work."""
    piece = build_network(graph, inputs["interactions"][0], inputs["sequences"][0], inputs["avoid"])
    if job.needs_domains:
        piece = restrict_to_domains(graph, piece, inputs["domains"][0])
    network = Network.stored_in(piece)
    _check_domain_weight(job, network)
    proteins = list(read_sequences(network.proteins.path))

    repeats = add_repeats(graph, job, network, rewired=False)
    if "rewired" in job.null:
        repeats += add_repeats(graph, job, network, rewired=True)
    graph.compute("Drawing negatives")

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
    graph.compute("Cross-validating")

    gather.write_result_tables(folder, job.name, proteins, cross_validations)
    unused = Omission(
        "domains", "only --model pfam uses them", "files", int(bool(job.domains) and not job.needs_domains)
    )
    write_omissions(folder, [*network.omissions, unused, *sampling_omissions(job, repeats)])
    return {"proteins": n_proteins, "interactions": len(read_table(network.positives.path, schemas.POSITIVES))}


def _check_domain_weight(job: EvaluateJob, network: Network) -> None:
    if network.domains and job.domain_weight in ("score", "evalue"):
        for hit in read_hits(network.domains.path):
            if getattr(hit, job.domain_weight) is None:
                raise InputError(
                    f"{job.domains} gives no {job.domain_weight} for {hit.domain} in {hit.protein}. Add a column "
                    f"named {job.domain_weight}, or use another --domain-weight."
                )


def _versions() -> dict[str, Any]:
    libraries = {name: version(name) for name in (*NUMERICAL_LIBRARIES, "dask", "distributed")}
    return {"ppiaudit": ppiaudit.__version__, "code": code_version(), "python": platform.python_version(), **libraries}
