import json
import os
import random
import re
import shlex
import subprocess
import sys

import pytest

from support import as_set, degree_of, ppiaudit, random_protein, rows_of, write_structure


def read_tsv(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def test_the_demo_shows_the_inflation_and_its_cure(tmp_path):
    done = ppiaudit("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Dashboard: http://127\.0\.0\.1:\d+/status", done.stderr)
    rows = rows_of(tmp_path / "ppiaudit-demo/summary.parquet", metric="auc")
    auc = {(row["model"], row["negatives"]): row["value"] for row in rows}
    assert min(auc["tppk", "simple"], auc["degree", "simple"]) > 0.8
    assert auc["degree", "fold-balanced"] == 0.5
    assert 0.57 < auc["tppk", "fold-balanced"] < 0.7
    report = (tmp_path / "ppiaudit-demo/report.html").read_text()
    assert all(words in report for words in ("synthetic", "rewards knowing the hubs", "it has signal beyond hubs"))
    assert "confuses-nucleic and any-site mistake" in (tmp_path / "ppiaudit-demo/residues/report.html").read_text()


def test_results_do_not_depend_on_workers_row_order_or_hash_seed(network, tmp_path):
    def evaluate(workers):
        options = "--model tppk --model s-kernel --model pfam --null rewired --folds 3 --subsets 2 --subset-proteins 90"
        files = [network.interactions, "--sequences", network.fasta, "--domains", network.domains]
        environment = {**os.environ, "PYTHONHASHSEED": str(workers)}
        out = tmp_path / str(workers)
        done = ppiaudit(
            "pairs", "evaluate", *files, *options.split(), "--workers", workers, "--out", out, env=environment
        )
        assert done.returncode == 0, done.stderr
        return [(out / name).read_bytes() for name in ("summary.tsv", "pairs.parquet", "scores.parquet")]

    first = evaluate(1)
    shuffle = random.Random(0).sample
    network.interactions.write_text(
        "\n".join("\t".join(shuffle(row.split(), 2)) for row in shuffle(network.rows, len(network.rows)))
    )
    network.fasta.write_text("".join(f">{name}\n{text}\n" for name, text in reversed(network.sequences.items())))
    network.domains.write_text("\n".join(reversed(network.domains.read_text().splitlines())))
    assert evaluate(2) == first


def test_an_error_on_a_worker_is_one_message_and_exit_2(network, tmp_path):
    network.interactions.write_text("\n".join([*network.rows[:99], "[bold]oops", *network.rows[99:]]))
    done = ppiaudit("pairs", "evaluate", network.interactions, "--sequences", network.fasta, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert re.match(r"Error: .*pairs.tsv, line 100: 1 column\(s\) in '\[bold\]oops'", done.stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model tpkk", "Did you mean tppk?"),
        ("--model pfam", "needs --domains"),
        ("--negatives random", "--negatives is 'random': should be 'simple'"),
        ("--folds 1", "--folds is 1"),
        ("--subsets 2", "needs one of --subset-proteins"),
        ("--subset-pairs 200", "needs --subsets"),
        ("--ratio 5", "needs --negatives uniform"),
        ("--avoid nowhere.tsv", "nowhere.tsv does not exist"),
        ("--workers 1 --scheduler tcp://127.0.0.1:1", "Give only one"),
    ],
)
def test_bad_options_exit_2(command, network, tmp_path, options, message):
    files = [network.interactions, "--sequences", network.fasta, "--out", tmp_path / "out"]
    status, errors = command("pairs", "evaluate", *files, *options.split())
    assert (status, message in errors) == (2, True), errors


@pytest.mark.parametrize("method", ["simple", "uniform", "balanced", "fold-balanced"])
def test_negatives_are_written_for_every_method(command, network, tmp_path, method):
    out, positives = tmp_path / "negatives.tsv", [row.split() for row in network.rows]
    assert command("pairs", "negatives", network.interactions, "--method", method, "--folds", 2, "--out", out)[0] == 0
    header, *rows = read_tsv(out)
    negatives = [row[:2] for row in rows]
    assert header == ["protein_a", "protein_b", "label"] and {row[2] for row in rows} == {"0"}
    assert len(as_set(negatives) - as_set(positives)) == len(positives)
    assert (degree_of(negatives) == degree_of(positives)) == method.endswith("balanced")
    if method == "fold-balanced":
        in_fold = [row for row in read_tsv(tmp_path / "negatives.folds.tsv") if row[3] == "2"]
        assert degree_of([row[:2] for row in in_fold if row[2] == "1"]) == degree_of(
            [row[:2] for row in in_fold if row[2] == "0"]
        )


def test_negatives_name_the_hub_that_cannot_be_matched(command, tmp_path):
    (star := tmp_path / "star.txt").write_text("".join(f"hub p{i} interacting\n" for i in range(10)))
    status, errors = command("pairs", "negatives", star, "--out", tmp_path / "out.tsv")
    assert status == 0
    assert "5 pairs: too few allowed partners to draw them (hub)" in errors


def test_negatives_replace_only_earlier_negatives(command, network, tmp_path):
    out, before = tmp_path / "negatives.tsv", network.interactions.read_text()
    (curated := tmp_path / "curated.tsv").write_text("protein_a\tprotein_b\tlabel\nP0001\tP0002\t0\n")
    assert command("pairs", "negatives", network.interactions, "--method", "fold-balanced", "--out", out)[0] == 0
    for target, status in [(out, 0), (network.interactions, 2), (curated, 2), (tmp_path, 2)]:
        assert command("pairs", "negatives", network.interactions, "--out", target)[0] == status
    assert network.interactions.read_text() == before
    assert not (tmp_path / "negatives.folds.tsv").exists()


def test_an_avoid_list_with_other_ids_is_refused(command, network, tmp_path):
    (avoid := tmp_path / "avoid.tsv").write_text("Q1\tQ2\n")
    status, errors = command(
        "pairs", "negatives", network.interactions, "--avoid", avoid, "--out", tmp_path / "out.tsv"
    )
    assert (status, "would avoid nothing" in errors) == (2, True)


def test_the_command_in_a_report_repeats_its_run(command, tmp_path, scheduler):
    structure = write_structure(tmp_path / "it's $1.pdb", {"A": (0, random_protein(40, 0)), "B": (3, "GG")})
    built, assessed = tmp_path / "built", tmp_path / "assessed"
    for arguments in (
        ["build", structure, "--keep-redundant", "--unobserved", "non-binding", "--out", built],
        ["assess", "--labels", f"protein={built}/labels.tsv", "--threshold", "-1", "--out", assessed],
    ):
        assert command("residues", *arguments, "--scheduler", scheduler)[0] == 0
        first = json.loads((arguments[-1] / "manifest.json").read_text())
        assert command(*shlex.split(first["command"])[1:])[0] == 0
        second = json.loads((arguments[-1] / "manifest.json").read_text())
        assert second["options"] == first["options"]
        assert not any(stage["computed"] for stage in second["stages"])


def test_help_needs_no_heavy_library():
    script = "import sys, ppiaudit.cli.app; print(*{'dask', 'numba', 'sklearn', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
