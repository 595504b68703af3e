"""From the store's pieces to a run's result tables, one cross-validation in memory at a time."""

from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from ppiaudit.flows.pairs.crossval import CrossValidation
from ppiaudit.flows.pairs.sampling import read_sample
from ppiaudit.flows.summary import write_summary
from ppiaudit.measures.summary import average_and_range
from ppiaudit.pairs.cleaning import named
from ppiaudit.store import schemas
from ppiaudit.store.tables import TableWriter, read_table

TABLES = (schemas.FOLD_MEASURES, schemas.ROC, schemas.SCORES, schemas.PAIRS)


def write_result_tables(folder: Path, job: str, proteins: list[str], cross_validations: list[CrossValidation]) -> None:
    fold_values: defaultdict[tuple[str, ...], list[list[float | None]]] = defaultdict(list)
    with (
        TableWriter(folder, schemas.PAIRS) as pairs,
        TableWriter(folder, schemas.SCORES) as scores,
        TableWriter(folder, schemas.FOLD_MEASURES) as fold_measures,
        TableWriter(folder, schemas.ROC) as curves,
    ):
        current = None
        for run in cross_validations:
            where = {"job": job, "negatives": run.negatives, "stratum": run.stratum}
            where_exactly = {**where, "subset": run.repeat.subset, "repeat": run.repeat.number}
            if where_exactly != current:
                current, sample = where_exactly, read_sample(run.repeat.piece, run.negatives)
                labelled = named(sample.pairs, proteins)
                labelled = labelled.append_column("label", pa.array(sample.labels))
                labelled = labelled.append_column("fold", pa.array(sample.fold + 1))
                pairs.write(labelled, **where_exactly)
            score = read_table(run.piece.path, schemas.HELD_OUT_SCORES)["score"]
            scores.write(labelled.append_column("score", score), model=run.model, **where_exactly)
            curves.write(read_table(run.piece.path, schemas.HELD_OUT_ROC), model=run.model, **where_exactly)
            measures = read_table(run.piece.path, schemas.HELD_OUT_MEASURES)
            fold_measures.write(measures, model=run.model, **where_exactly)
            for row in measures.group_by("metric", use_threads=False).aggregate([("value", "list")]).to_pylist():
                fold_values[run.model, run.negatives, run.stratum, row["metric"]].append(row["value_list"])

    key_columns = ("model", "negatives", "stratum", "metric")
    rows = (dict(zip(key_columns, key, strict=True)) | average_and_range(values) for key, values in fold_values.items())
    write_summary(folder, job, rows)
