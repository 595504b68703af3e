import gzip
import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from ppiaudit.errors import InputError
from ppiaudit.flows import fetch
from ppiaudit.flows.runner import run_study
from ppiaudit.jobs.study import read_study
from ppiaudit.store.pieces import Store
from ppiaudit.store.results import kept_runs
from support import random_protein, rows_of, write_structure, write_study


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(command, study, out, scheduler):
    return lambda *options: command("run", study, "--out", out, "--scheduler", scheduler, *options)


def total(out, counted="computed"):
    jobs = json.loads((out / "manifest.json").read_text())["jobs"]
    return {name: sum(stage[counted] for stage in job["stages"]) for name, job in jobs.items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "store" not in path.parts}


def test_jobs_of_every_kind_share_pieces_and_give_one_summary_and_report(run, out, tmp_path, browser):
    write_structure(tmp_path / "one.pdb", {"A": (0, random_protein(40, 0)), "B": (3, "GG")})
    write_study(
        tmp_path,
        '[jobs.again]\nkind = "pairs evaluate"\ninteractions = "pairs.tsv"\nsequences = "proteins.fasta"\nseed = 1\n'
        '[jobs.drawn]\nkind = "pairs negatives"\ninteractions = "pairs.tsv"\n'
        '[jobs.built]\nkind = "residues build"\nstructures = "one.pdb"\n',
    )
    status, printed = run()
    assert status == 0, printed
    names = ["pairs", "sites", "again", "drawn", "built"]
    assert list(dict.fromkeys(row["job"] for row in rows_of(out / "summary.parquet"))) == names
    assert len(list(out.glob("store/kernel/*"))) == 1
    assert (out / "jobs/drawn/negatives.tsv").read_text().startswith("protein_a\tprotein_b\tlabel\n")
    script = (
        "[[...document.querySelectorAll('section')].map(s => s.id), [...document.images].every(i => i.naturalWidth)]"
    )
    assert browser(out / "report.html", script) == [["top", *(f"job-{name}" for name in names)], True]


def test_a_changed_input_reruns_its_job_alone_and_the_move_is_shown(run, command, out, tmp_path):
    assert run("--tolerance", 0)[0] == run("--tolerance", 0)[0] == 0
    assert total(out) == {"pairs": 0, "sites": 0}
    (tmp_path / "scores.csv").write_text((tmp_path / "scores.csv").read_text().replace(",1,", ",1,9"))
    status, printed = run("--tolerance", 0.01, "--metric", "auc")
    assert (status, "moved by more than 0.01. The furthest: sites mine" in printed) == (1, True)
    assert total(out)["pairs"] == 0 < total(out)["sites"]
    assert "scores.csv changed" in (out / "report.html").read_text()

    first = kept_runs(out)[0]
    status, printed = command("compare", first, out)
    assert (status, "sites: predictions" in printed, "pairs:" in printed) == (0, True, False)
    for options, status in [("0.01", 1), ("0.9 --metric auc", 0), ("0 --metric coverage", 0), ("0 --metric acu", 2)]:
        assert command("compare", first, out, "--tolerance", *options.split())[0] == status
    assert command("compare", first, tmp_path)[0] == 2


def test_a_failing_job_does_not_lose_the_others(run, out, network):
    assert run()[0] == 0
    network.fasta.write_text(">P0001\nMKV\n>P0001\nMKW\n")
    status, printed = run()
    assert (status, "Error: In the job pairs:" in printed, "Traceback" in printed) == (2, True, False)
    assert {row["job"] for row in rows_of(out / "summary.parquet")} == {"sites"}
    assert "two different sequences" in (out / "report.html").read_text()
    assert not (out / "jobs/pairs/summary.tsv").exists() and (kept_runs(out)[0] / "jobs/pairs/summary.tsv").exists()


def test_missing_files_are_refused_before_any_work(run, out, network, tmp_path):
    network.fasta.unlink()
    (tmp_path / "scores.csv").unlink()
    status, printed = run()
    assert (status, printed.count("does not exist"), out.exists()) == (2, 2, False)


def test_damaged_pieces_are_noticed_and_computed_again(run, out):
    def flip(path):
        path.write_bytes(bytes(byte ^ (place == 200) for place, byte in enumerate(path.read_bytes())))

    assert run()[0] == 0
    clean = (out / "summary.tsv").read_text()
    for damage in (Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:100]), flip):
        for pattern in (
            "kernel/*/kernel.zarr/c/0/0",
            "clean-shard/*/interactions.parquet",
            "cross-validate-tppk/*/*scores*",
        ):
            damage(next((out / "store").glob(pattern)))
        status, printed = run()
        assert (status, "damaged" in printed) == (0, True)
        assert total(out, "damaged") == total(out) == {"pairs": 3, "sites": 0}
        assert (out / "summary.tsv").read_text() == clean


def test_pruning_keeps_what_kept_runs_use_and_nothing_of_the_users_goes(run, command, out, tmp_path):
    run()
    (tmp_path / "scores.csv").write_text((tmp_path / "scores.csv").read_text().replace(",1,", ",1,9"))
    run()
    (note := kept_runs(out)[0] / "my notes.txt").write_text("mine")
    assert "Deleted 0 runs and 0 pieces" in command("prune", out)[1]
    with Store(out / "store").in_use():
        assert command("prune", out, "--keep", 1)[0] == 2
    assert "Would delete 1 run and 4 pieces" in command("prune", out, "--keep", 1, "--dry-run")[1]
    assert "Deleted 1 run and 4 pieces" in command("prune", out, "--keep", 1)[1]
    assert len(kept_runs(out)) == 1 and list(note.parent.iterdir()) == [note]
    assert "0 pieces (" in command("prune", shutil.move(out, tmp_path / "moved"))[1]
    shutil.move(tmp_path / "moved", out)
    run()
    assert total(out) == {"pairs": 0, "sites": 0}


def test_a_dry_run_plans_the_heavy_work_and_writes_nothing(run, out):
    status, printed = run("--dry-run", "--workers", 1)
    assert (status, out.exists()) == (0, False), printed
    assert "3 × cross-validate-tppk" in printed and "2 × measure-predictor" in printed and " 0.5 " in printed
    run()
    before = contents(out)
    assert "×" not in run("--dry-run")[1]
    assert contents(out) == before


def zipped(name, text):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        writer.writestr(name, text)
        writer.writestr("other.txt", "")
    return archive.getvalue()


def test_urls_are_checked_again_and_a_cut_download_leaves_the_results_whole(
    run, study, out, network, server, monkeypatch
):
    monkeypatch.setattr(fetch, "PAUSES", (0, 0))
    monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.5)
    server.files = {
        "/all.zip": zipped("../net-1.tsv", "\n".join(network.rows)),
        "/p.fa.gz": gzip.compress(network.fasta.read_bytes()),
    }
    text = study.read_text().replace("pairs.tsv", f"{server.url}/all.zip#*net-*.tsv")
    study.write_text(text.replace("proteins.fasta", f"{server.url}/p.fa.gz?accessKey=hunter2"))
    server.faults = ["busy", "slow"]
    assert run()[0] == run()[0] == 0
    assert server.statuses == [503, 200, 200, 200, 304, 304]
    assert total(out)["pairs"] == 0
    before = contents(out)
    assert not any(b"hunter2" in content for content in before.values())

    server.files["/all.zip"], server.faults = zipped("net-2.tsv", "\n".join(network.rows[9:])), ["cut"] * 3
    status, printed = run()
    assert (status, "could not be downloaded in 3 tries: it was cut" in printed) == (1, True)
    assert contents(out) == before
    assert run()[0] == 0
    assert total(out)["pairs"] > 0
    del server.files["/p.fa.gz"]
    status, printed = run()
    assert (status, "404" in printed, "hunter2" in printed) == (2, True, False)


def test_a_pattern_must_match_one_member(study, out, tmp_path):
    (tmp_path / "all.zip").write_bytes(zipped("net.txt", ""))
    study.write_text(study.read_text().replace("pairs.tsv", "all.zip#*.txt"))
    with pytest.raises(InputError, match=r"2 members .* Name one of: net.txt, other.txt"):
        run_study(read_study(study), out)


def test_the_periodic_study_runs_on_files_laid_out_as_biogrids_and_uniprots(out, network, server, scheduler):
    study = read_study(Path(__file__).parents[2] / "deploy/studies/latest.toml")
    header = ["Experimental System", "Experimental System Type"]
    header += [f"{role} Interactor {end}" for role in ("Organism ID", "SWISS-PROT Accessions") for end in "AB"]
    kinds = ["PCA\tphysical", "PCA\tphysical", "Synthetic Lethality\tgenetic"]
    table = "\n".join(["\t".join(header), *(f"{kinds[n % 3]}\t1\t1\t{row}" for n, row in enumerate(network.rows))])
    fasta = "".join(f">sp|{name}|X_YEAST a protein\n{text}\n" for name, text in network.sequences.items())
    server.files = {
        "/a.zip": zipped("BIOGRID-ORGANISM-Saccharomyces_cerevisiae_S288c-5.0.1.tab3.txt", table),
        "/p.fasta.gz": gzip.compress(fasta.encode()),
    }
    member = study.jobs["yeast"].interactions.partition("#")[2]
    local = {"interactions": f"{server.url}/a.zip#{member}", "sequences": f"{server.url}/p.fasta.gz"}
    job = study.jobs["yeast"].model_copy(update={**local, "subsets": 1, "subset_pairs": 250, "folds": 2})
    results = run_study(replace(study, jobs={"yeast": job}), out, scheduler=scheduler).jobs["yeast"]
    genetic = {tuple(row.split()) for row in network.rows[2::3]}
    assert results.manifest["network"]["interactions"] == len(network.rows) - len(genetic)
    assert not genetic & {(row["protein_a"], row["protein_b"]) for row in rows_of(out / "jobs/yeast/pairs.parquet")}
