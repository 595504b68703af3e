import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ppiaudit.errors import DamagedFile, InputError
from ppiaudit.store import arrays, schemas
from ppiaudit.store.keys import HashedFile, content_key
from ppiaudit.store.results import new_run, write_manifest
from ppiaudit.store.tables import read_pairs, write_pairs


def flip_a_bit(path, place):
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)


def test_published_schemas_are_those_of_the_code():
    published = {path.stem: path.read_text() for path in (Path(__file__).parents[2] / "parquet_schemas").glob("*.json")}
    assert published == {schema.name: schema.as_json() for schema in schemas.ALL}, (
        "run: python -m ppiaudit.store.schemas parquet_schemas"
    )


def test_a_table_is_checked_for_damage_and_version(tmp_path):
    pairs = np.random.default_rng(0).integers(0, 10**6, (5000, 2), dtype=np.int32)
    write_pairs(tmp_path, schemas.POSITIVES, pairs)
    assert (read_pairs(tmp_path, schemas.POSITIVES) == pairs).all()
    with pytest.raises(InputError, match="format version 1"):
        read_pairs(tmp_path, replace(schemas.POSITIVES, version=0))
    flip_a_bit(tmp_path / "positives.parquet", 3000)
    with pytest.raises(DamagedFile):
        read_pairs(tmp_path, schemas.POSITIVES)


@pytest.fixture
def stored_kernel(tmp_path):
    n = arrays.BLOCK + 30
    kernel = np.add.outer(np.arange(n), np.arange(n)).astype(np.float32)
    kernel[arrays.BLOCK :, arrays.BLOCK :] = 0  # a block of zeros must be stored too
    arrays.create_kernel(tmp_path, n)
    parts = [slice(0, arrays.BLOCK), slice(arrays.BLOCK, n)]
    for row, column in [(0, 0), (0, 1), (1, 1)]:
        arrays.write_kernel_block(tmp_path, row, column, kernel[parts[row], parts[column]])
    return kernel


def test_part_of_a_kernel_is_read_back(tmp_path, stored_kernel):
    proteins = np.arange(3, len(stored_kernel), 7)
    arrays.check_kernel_is_whole(tmp_path)
    assert (arrays.read_kernel(tmp_path, proteins) == stored_kernel[np.ix_(proteins, proteins)]).all()


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: flip_a_bit(path, 99), lambda path: path.write_bytes(b"x")]
)
def test_a_damaged_kernel_block_is_noticed(tmp_path, stored_kernel, damage):
    damage(tmp_path / arrays.KERNEL / "c/1/0")
    with pytest.raises(DamagedFile):
        arrays.read_kernel(tmp_path, np.arange(len(stored_kernel)))


def test_a_kernel_that_lacks_a_block_cannot_be_finished(tmp_path):
    arrays.create_kernel(tmp_path, 5)
    with pytest.raises(DamagedFile, match=r"block \(0, 0\) was not written"):
        arrays.check_kernel_is_whole(tmp_path)


def test_keys_follow_content_and_options_but_not_paths(tmp_path):
    for name, text in {"a": "same", "b": "same", "c": "other"}.items():
        (tmp_path / name).write_text(text)
    a, b, c = (HashedFile.of(tmp_path / name) for name in "abc")
    assert content_key({"file": a, "seed": 0}) == content_key({"seed": 0, "file": b})
    assert len({content_key(a, 0), content_key(a, 1), content_key(c, 0)}) == 3


def run_into(out, text, name="summary.tsv"):
    with new_run(out, [name, "manifest.json"]) as run:
        (run.folder / name).write_text(text)
        write_manifest(run.folder, {"text": text})
        run.publish()


def test_the_latest_finished_run_is_shown_and_earlier_ones_are_kept(tmp_path):
    run_into(tmp_path, "first")
    run_into(tmp_path, "second")
    with pytest.raises(KeyboardInterrupt), new_run(tmp_path, ["summary.tsv"]) as run:
        (run.folder / "summary.tsv").write_text("third")
        raise KeyboardInterrupt
    assert (
        (tmp_path / "summary.tsv").read_text()
        == json.loads((tmp_path / "manifest.json").read_text())["text"]
        == "second"
    )
    assert sorted(path.read_text() for path in tmp_path.glob("runs/*/summary.tsv")) == ["first", "second"]


@pytest.mark.parametrize("name", ["summary.tsv", "manifest.json"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_users_file_is_never_overwritten(tmp_path, name, after_a_run):
    if after_a_run:
        run_into(tmp_path, "first")
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(InputError, match="would be overwritten"):
        run_into(tmp_path, "second")
    assert (tmp_path / name).read_text() == '{"mine": 1}'


def test_an_earlier_runs_other_files_leave_the_top_unless_edited(tmp_path):
    for name in ("edited.tsv", "stale.tsv", "summary.tsv"):
        run_into(tmp_path, "text", name)
        (tmp_path / "edited.tsv").write_text("mine")
    assert sorted(path.name for path in tmp_path.glob("*.tsv")) == ["edited.tsv", "summary.tsv"]
    assert len(list(tmp_path.glob("runs/*/stale.tsv"))) == 1


def test_a_busy_folder_is_refused(tmp_path):
    with new_run(tmp_path, []), pytest.raises(InputError, match="Another ppiaudit run"):
        run_into(tmp_path, "second")
