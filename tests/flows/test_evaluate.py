import json
import random
from collections import defaultdict

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from ppiaudit.errors import InputError
from ppiaudit.flows import runner
from ppiaudit.formats.fasta import fasta_text
from ppiaudit.jobs.pairs import EvaluateJob
from ppiaudit.pairs.models import MODELS
from ppiaudit.proteins.features import spectrum
from ppiaudit.proteins.kernels import protein_kernel
from ppiaudit.report.evaluate.finding import cautions
from support import as_set, pair_matrix, rows_of, write_network


@pytest.fixture
def run(network, scheduler, tmp_path):
    def run(out="out", **options):
        options = {"interactions": network.interactions, "sequences": network.fasta, "folds": 3, **options}
        return runner.run(EvaluateJob(**options), tmp_path / out, scheduler=scheduler, store=tmp_path / "store")

    return run


def computed(results):
    return {stage["stage"]: stage["computed"] for stage in results.manifest["stages"]}


def pairs_of(rows):
    return [(row["protein_a"], row["protein_b"]) for row in rows]


def test_stored_scores_equal_an_svc_trained_on_the_stored_pairs(run, tmp_path):
    (tmp_path / "large").mkdir()
    large = write_network(tmp_path / "large", proteins=2600, draws=2600)
    results = run(
        interactions=large.interactions, sequences=large.fasta, negatives=["simple"], subsets=1, subset_pairs=900
    )
    assert results.manifest["network"]["proteins"] > 1024, "the kernel should span several blocks"
    rows = rows_of(tmp_path / "out/scores.parquet", model="tppk")
    ids, pairs = np.unique(pairs_of(rows), return_inverse=True)
    matrix = pair_matrix(protein_kernel(spectrum([large.sequences[name] for name in ids])), "tensor", pairs, pairs)
    labels, folds, scores = (np.array([row[column] for row in rows]) for column in ("label", "fold", "score"))
    for fold in (1, 2, 3):
        train = folds != fold
        svc = SVC(kernel="precomputed").fit(matrix[np.ix_(train, train)], labels[train])
        np.testing.assert_allclose(scores[~train], svc.decision_function(matrix[np.ix_(~train, train)]), atol=0.01)


def test_the_summary_follows_from_the_scores_for_every_model(run, network, tmp_path):
    options = {"model": list(MODELS), "domains": network.domains, "negatives": ["uniform", "fold-balanced"], "ratio": 2}
    run(subsets=2, subset_proteins=90, repeats=2, **options)
    folds = defaultdict(list)
    for row in rows_of(tmp_path / "out/scores.parquet"):
        folds[row["model"], row["negatives"], row["subset"], row["repeat"], row["fold"]].append(
            (row["label"], row["score"])
        )
    summary = rows_of(tmp_path / "out/summary.parquet", metric="auc")
    assert len(summary) == 2 * (len(MODELS) + 2)
    for row in summary:
        aucs = [
            np.mean([roc_auc_score(*np.transpose(folds[row["model"], row["negatives"], s, r, f])) for f in (1, 2, 3)])
            for s, r in [(1, 1), (1, 2), (2, 1), (2, 2)]
        ]
        assert [row["value"], row["low"], row["high"]] == pytest.approx([np.mean(aucs), min(aucs), max(aucs)])
    uniform = [row["label"] for row in rows_of(tmp_path / "out/pairs.parquet", negatives="uniform")]
    assert uniform.count(0) == 2 * uniform.count(1)


def test_finished_work_is_reused(run, network):
    first = run()
    assert not any(computed(run()).values())
    random.Random(0).shuffle(network.rows)
    network.interactions.write_text("\n".join(network.rows))
    reordered = run()
    assert computed(reordered) == {"Reading inputs": 4, "Drawing negatives": 0, "Cross-validating": 0}
    assert reordered.summary == first.summary
    assert computed(run(model=["tppk", "signature"]))["Cross-validating"] == 5  # features, kernel, three protocols
    assert run(seed=1).summary != first.summary


def test_negatives_avoid_the_whole_network_and_the_avoid_lists(run, network, tmp_path):
    ids = list(network.sequences)
    avoided = {(a, b) for a in ids[::2] for b in ids[::3] if a < b}
    (avoid := tmp_path / "avoid.txt").write_text("".join(f"{b} {a} interacting\n" for a, b in avoided))
    run(
        avoid=[avoid],
        model=[],
        negatives=["simple", "uniform", "balanced", "fold-balanced"],
        subsets=2,
        subset_pairs=250,
    )
    negatives = set(pairs_of(rows_of(tmp_path / "out/pairs.parquet", label=0)))
    assert len(negatives) > 1000
    assert not negatives & (avoided | as_set([row.split() for row in network.rows]))


def test_everything_left_out_is_counted_and_the_rest_adds_up(run, network, tmp_path):
    a, b = network.rows[0].split()
    extra = [
        f"{b} {a} 1",
        f"{a} {a} 1",
        f"{a} lost 1",
        f"{b} lost 1",
        f"{a} odd 1",
        f"{a} bare 1",
        "x y 0",
        "u v 0",
        "v u 1",
    ]
    network.interactions.write_text("\n".join([row.replace("\t", " ") + " 1" for row in network.rows] + extra))
    network.fasta.write_text(fasta_text({**network.sequences, "odd": "MKXV", "bare": "MKVW"}))
    run(model=["pfam"], domains=network.domains, negatives=["simple"])
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    assert {entry["reason"]: (entry["count"], entry["names"]) for entry in manifest["left_out"]} == {
        "a protein paired with itself": (1, []),
        "repeats of an earlier pair": (2, []),
        "labelled as not interacting": (1, []),
        "labelled both ways": (1, ["u", "v"]),
        "a protein has no sequence": (2, ["lost"]),
        "a protein has letters other than the 20 standard amino acids": (1, ["odd"]),
        "a protein has no domain": (1, ["bare"]),
    }
    assert manifest["network"]["interactions"] == len(network.rows)


def test_a_hub_that_cannot_be_balanced_costs_every_protocol_the_same_positives(run, network, tmp_path):
    hub_rows = [f"P0000\t{name}" for name in list(network.sequences)[1:150]]
    network.interactions.write_text("\n".join(network.rows + hub_rows))
    results = run(model=[])
    (unmatched,) = [omission for omission in results.omissions if omission.source == "network"]
    assert unmatched.names[0] == "P0000"
    assert cautions(results)[0].startswith(f"Balancing cost {unmatched.count} positives")
    kept = [
        pairs_of(rows_of(tmp_path / "out/pairs.parquet", label=1, negatives=name))
        for name in results.distinct("negatives")
    ]
    assert kept[0] == kept[1] == kept[2]
    assert len(kept[0]) + unmatched.count == results.manifest["network"]["interactions"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("solver", ["compiled", "svc"])
def test_a_solver_that_stops_early_says_so(run, tmp_path, solver):
    options = {"model": ["autocovariance"], "negatives": ["simple"], "solver": solver}
    assert not cautions(run(**options))
    stopped = run(max_passes=1, **options)
    assert stopped.estimate("autocovariance", "simple", "converged").value < 1
    assert json.loads((tmp_path / "out/manifest.json").read_text())["cautions"] == cautions(stopped) != []
    assert "did not converge" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("file", "content", "options", "message"),
    [
        ("interactions", "", {}, "pairs.tsv is empty"),
        ("interactions", "P0001\tP0001\n", {}, "no interaction between two proteins"),
        ("interactions", "a\tb\nc\tP0001\n", {}, "3 of the 4 proteins .* have no sequence.* such as a, b, c"),
        ("interactions", "P0001\tP0002\nP0003\tP0004\n", {}, "Too few pairs for 3 folds"),
        ("fasta", ">P0001\nMKV\n>P0001\nMKW\n", {}, "P0001 has two different sequences"),
        ("domains", "q\tPF1\nr\tPF2\n", {"model": ["pfam"]}, "are not in .*domains.tsv"),
        (None, None, {"model": ["pfam"], "domain_weight": "score"}, "gives no score"),
        (None, None, {"subsets": 1, "subset_proteins": 5000}, "--subset-proteins is 5,000"),
        (None, None, {"negatives": ["uniform"], "ratio": 1000}, "Lower --ratio"),
    ],
)
def test_bad_input_is_refused_before_any_kernel_is_computed(run, network, tmp_path, file, content, options, message):
    if file:
        getattr(network, file).write_text(content)
    with pytest.raises(InputError, match=message):
        run(domains=network.domains, **options)
    assert not (tmp_path / "store/features").exists()
    assert not (tmp_path / "out/summary.parquet").exists()


def test_a_pair_matrix_too_large_for_a_worker_is_refused_up_front(run, tmp_path):
    (tmp_path / "large").mkdir()
    large = write_network(tmp_path / "large", proteins=2000, draws=2000)
    with pytest.raises(InputError, match="Use the default --solver"):
        run(interactions=large.interactions, sequences=large.fasta, negatives=["uniform"], ratio=300, solver="svc")


def test_users_text_stays_text_in_a_real_browser(run, network, tmp_path, browser):
    odd = "<script>document.title='ran'</script>"
    named = tmp_path / "<img src=x> $HOME.tsv"
    named.write_text("\n".join([*network.rows, f"P0001\t{odd}"]))
    results = run(interactions=named, name="=1+1", null=["rewired", "permuted"], repeats=2)
    page = browser(
        tmp_path / "out/report.html",
        """({text: document.body.innerText, scripts: document.scripts.length,
            images: [...document.images].map(image => image.naturalWidth),
            cut: [...document.querySelectorAll('.scroll')].some(box => box.scrollWidth > box.clientWidth),
            cell: document.querySelector('#auc-all .headline').innerText})""",
    )
    assert odd in page["text"] and named.name in page["text"]
    assert page["scripts"] == 0 and not page["cut"]
    assert len(page["images"]) == 3 and all(page["images"])
    assert page["cell"] == results.estimate("tppk", "fold-balanced").text(3)
    assert (tmp_path / "out/summary.tsv").read_text().splitlines()[1].startswith("'=1+1\t")


def test_real_yeast_is_inflated_by_hubs_and_calibrated_when_fold_balanced(run, data):
    yeast = data / "pairs/yeast"
    results = run(
        interactions=yeast / "biogrid_3.1.72_physical_and_genetic.tsv.gz",
        sequences=yeast / "proteins.fasta.gz",
        negatives=["simple", "fold-balanced"],
        null=["rewired", "permuted"],
        subsets=1,
        subset_proteins=300,
        folds=10,
    )
    assert results.estimate("tppk", "simple").value == pytest.approx(0.95, abs=0.04)
    assert results.estimate("tppk", "fold-balanced").value == pytest.approx(0.61, abs=0.04)
    assert results.estimate("degree", "fold-balanced").value == pytest.approx(0.5, abs=0.005)
    for stratum in ("null-rewired", "null-permuted"):
        assert results.estimate("tppk", "fold-balanced", "auc", stratum).value == pytest.approx(0.5, abs=0.02)


def test_degree_pair_averages_to_chance_over_subsets_of_rewired_yeast(run, data):
    # A single subset with a very large hub can miss this; docs/results.md gives the figure.
    yeast = data / "pairs/yeast"
    results = run(
        interactions=yeast / "biogrid_3.1.72_physical_and_genetic.tsv.gz",
        sequences=yeast / "proteins.fasta.gz",
        model=[],
        negatives=["fold-balanced"],
        null=["rewired"],
        subsets=10,
        subset_proteins=300,
        folds=10,
    )
    assert results.estimate("degree-pair", "fold-balanced", "auc", "null-rewired").value == pytest.approx(0.5, abs=0.02)


def test_a_profile_library_is_scanned_for_the_pfam_model(run, data):
    yeast = data / "pairs/yeast"
    results = run(
        interactions=yeast / "biogrid_multivalidated_physical.tsv.gz",
        sequences=yeast / "proteins.fasta.gz",
        domains=data / "pairs/hmm/pfam_small.hmm.gz",
        model=["pfam"],
        domain_weight="score",
        negatives=["fold-balanced"],
    )
    assert computed(results)["Finding domains"] > 5
    assert results.estimate("pfam", "fold-balanced").value > 0.6
