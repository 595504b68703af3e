import random
from pathlib import Path

import pytest

from ppiaudit.errors import InputError
from ppiaudit.flows import runner
from ppiaudit.flows.demo import prepare_residue_demo
from ppiaudit.jobs.residues import AssessJob
from ppiaudit.report.assess.finding import cautions, finding, on_confusion
from support import rows_of


@pytest.fixture
def run(scheduler, tmp_path):
    return lambda **options: runner.run(AssessJob(**options), tmp_path / "out", scheduler=scheduler)


@pytest.fixture
def synthetic(tmp_path):
    job = prepare_residue_demo(tmp_path)
    return Path(job.labels[0]), Path(job.predictions[0])


def test_each_synthetic_predictor_is_caught_confusing_what_it_was_made_to(run, synthetic):
    results = run(labels=synthetic[:1], predictions=synthetic[1:])
    confused = {
        model: "".join(on_confusion(results, model).partition("confuses")[2].split(";")[:1])
        for model in results.predictors
    }
    found = {model: [name for name in ("DNA", "RNA", "ligands") if name in text] for model, text in confused.items()}
    assert found == {"specific": [], "confuses-nucleic": ["DNA", "RNA"], "any-site": ["DNA", "RNA", "ligands"]}


def test_a_predictor_of_the_wrong_partner_is_called_out_and_no_interval_gives_no_verdict(run, synthetic, tmp_path):
    rows = [line.split("\t") for line in synthetic[0].read_text().splitlines()[1:]]
    (wrong := tmp_path / "finder.csv").write_text(
        "id,position,score\n" + "".join(f"{r[0]},{r[1]},{r[4]}\n" for r in rows)
    )
    results = run(labels=synthetic[:1], predictions=[wrong])
    assert "finder mistakes residues" in finding(results)[1]
    assert "chance; it confuses its target with residues that bind DNA (100%)" in on_confusion(results, "finder")
    results = run(labels=synthetic[:1], predictions=synthetic[1:], resamples=0)
    assert "clearly" not in " ".join([*finding(results), on_confusion(results, "specific")])


def test_row_order_does_not_matter(run, synthetic):
    first = run(labels=synthetic[:1], predictions=synthetic[1:])
    for path in synthetic:
        header, *rows = path.read_text().splitlines()
        path.write_text("\n".join([header, *random.Random(0).sample(rows, len(rows))]))
    assert run(labels=synthetic[:1], predictions=synthetic[1:]).summary == first.summary


def test_differences_are_paired_and_coverage_is_reported(run, synthetic, tmp_path):
    labels, scores = synthetic
    part = tmp_path / "part.tsv"
    part.write_text("\n".join(line for line in scores.read_text().splitlines() if not line.startswith("SYN000")))
    results = run(labels=[labels], predictions=[f"all={scores}", f"part={part}"])
    assert results.manifest["benchmark"]["proteins"] == 191
    assert [results.measure(name, "coverage").value for name in ("all:specific", "part:specific")] == [1, 191 / 200]
    same = results.measure("all:specific", "auc_minus:part:specific")
    assert (same.value, same.low, same.high) == (0, 0, 0)
    assert "191 proteins in common" in cautions(results)[0]
    keys = [tuple(row.values())[:5] for row in rows_of(tmp_path / "out/summary.parquet")]
    assert len(keys) == len(set(keys))


def test_single_complex_labels_give_the_auc_that_they_would_alone(run, synthetic, tmp_path):
    labels, scores = synthetic
    header, *rows = (line.split("\t")[:4] for line in labels.read_text().splitlines())
    fewer = [[*row[:3], row[3] if int(row[1]) < 60 else "0"] for row in rows]
    (single := tmp_path / "single.tsv").write_text("\n".join("\t".join(row) for row in [header, *fewer]))
    both = run(labels=[labels], predictions=[scores], single_complex_labels=single)
    alone = run(labels=[single], predictions=[scores])
    assert both.measure("specific", "auc", "single-complex") == alone.measure("specific", "auc", "binders")
    assert alone.measure("specific", "cpr").value is None
    assert "Cross-prediction was not measured" in (tmp_path / "out/report.html").read_text()


def test_yes_no_output_and_odd_names_in_a_real_browser(run, tmp_path, browser):
    name = "_<script>$\\frac{$ 蛋白"
    (labels := tmp_path / "labels.txt").write_text(">a\nMKVLAG\n110020\n>b\nMKV\n000\n")
    (folder := tmp_path / "calls").mkdir()
    for file, text in {"A.txt": "1\n0\n0\n0\n1\n1\n", "B.out.txt": "0\n0\n0\n", ".DS_Store": "\0"}.items():
        (folder / file).write_text(text)
    results = run(labels=[labels], predictions=[f"{name}={folder}"])
    assert [results.measure(name, metric).value for metric in ("auc", "sensitivity", "precision", "cpr")] == [
        None,
        0.5,
        1 / 3,
        1,
    ]
    page = browser(
        tmp_path / "out/report.html",
        "({text: document.body.innerText, scripts: document.scripts.length,"
        "images: [...document.images].map(image => image.naturalWidth)})",
    )
    assert name in page["text"] and page["scripts"] == 0
    assert len(page["images"]) == 7 and all(page["images"])


def test_a_predictor_cannot_take_a_used_name(run, synthetic, tmp_path):
    (scores := tmp_path / "random.tsv").write_text("id,position,score\nSYN0001,1,0.5\n")
    with pytest.raises(InputError, match="'random', which is taken"):
        run(labels=synthetic[:1], predictions=[scores])


def test_the_seven_published_aucs_on_dset_60(run, data):
    folders = sorted((data / "residues/predictions/seq_insite/Dset_60").iterdir())
    results = run(labels=[data / "residues/protein_binding/seq_insite/Dset_60_Pid_Pseq_label.txt"], predictions=folders)
    published = {
        "DELPHI": 0.699,
        "DLPred": 0.677,
        "GraphPPIS": 0.776,
        "PITHIA": 0.719,
        "RGN": 0.783,
        "SCRIBER": 0.665,
        "Seq-InSite": 0.798,
    }
    assert {model: results.measure(model, "auc").value for model in results.predictors} == pytest.approx(
        published, abs=0.001
    )


def test_dna_predictors_on_the_hybriddbrpred_test_set(run, data):
    folder = data / "residues/predictions/hybriddbrpred"
    results = run(labels=[folder / "labels.tsv.gz"], predictions=[folder / "scores.tsv.gz"], target="dna")
    for model, areas, ratio in [
        ("disoRDPbind", [0.634, 0.388, 0.363], "2.71"),
        ("DNAgenie", [0.718, 0.294, 0.281], "3.26"),
        ("DNAPred", [0.696, 0.365, 0.298], "17.0"),
    ]:
        assert [results.measure(model, metric).value for metric in ("auc", "aucc", "auoc")] == pytest.approx(
            areas, abs=0.0005
        )
        assert f"{results.measure(model, 'aulc_ratio').value:#.3g}" == ratio


def test_dset_448_and_its_random_control(run, data):
    others = data / "residues/dataset448_other_ligands"
    labels = [
        data / "residues/protein_binding/delphi/Dset_448_Pid_Pseq_label.txt.gz",
        f"nucleic={others}/Dset_448_nucleic_acid_labels.txt",
        f"ligand={others}/Dset_448_small_ligand_labels_APPROXIMATE.txt",
    ]
    results = run(labels=labels)
    sizes = [
        results.manifest["benchmark"][name]
        for name in ("proteins", "residues", "positives", "binders", "other_binding")
    ]
    assert sizes == [448, 116_500, 15_810, 336, 5_563]
    assert 0.76 <= results.measure("random", "accuracy").value <= 0.77
    for metric, chance, tolerance in [("mcc", 0, 0.01), ("aulc_ratio", 1, 0.07), ("aucc", 0.5, 0.015)]:
        assert results.measure("random", metric).value == pytest.approx(chance, abs=tolerance)
