"""Every stored table, declared once. `python -m ppiaudit.store.schemas DIR` writes them out as JSON."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    meaning: str
    nullable: bool = False


@dataclass(frozen=True)
class Schema:
    name: str
    meaning: str
    columns: tuple[Column, ...]
    version: int = 1

    @property
    def file_name(self) -> str:
        return f"{self.name}.parquet"

    @property
    def arrow(self) -> pa.Schema:
        fields = [pa.field(column.name, column.type, column.nullable) for column in self.columns]
        return pa.schema(fields, {"ppiaudit.table": self.name, "ppiaudit.version": str(self.version)})

    def as_json(self) -> str:
        columns = [{**vars(column), "type": str(column.type)} for column in self.columns]
        document = {"table": self.name, "version": self.version, "meaning": self.meaning, "columns": columns}
        return json.dumps(document, indent=2) + "\n"


_text, _int, _float = pa.string(), pa.int32(), pa.float64()

_JOB = Column("job", _text, "The job's name.")
_MODEL = Column("model", _text, "A built-in model or control.")
_NEGATIVES = Column("negatives", _text, "The protocol that drew the negatives; null where none applies.", True)
_STRATUM = Column(
    "stratum", _text, "'all' for the data as given; 'null-rewired' or 'null-permuted' for a null control."
)
_SUBSET = Column("subset", _int, "The subset, from 1. The whole network is subset 1.")
_REPEAT = Column("repeat", _int, "The repeat, from 1. Each has its own negatives and folds.")
_FOLD = Column("fold", pa.int16(), "The fold that holds the pair out, from 1.")
_IDS = (Column("protein_a", _text, "The id that sorts first."), Column("protein_b", _text, "The id that sorts last."))
_NUMBERS = (
    Column("a", _int, "The lower row number in the proteins table, from 0."),
    Column("b", _int, "The higher row number."),
)
_NUMBER = Column("protein", _int, "A row number in the proteins table, from 0.")
_PROTEIN = Column("protein", _text, "The protein's id.")
_LABEL = Column("label", pa.int8(), "1 for a positive, 0 for a negative.")
_SCORE = Column(
    "score", _float, "The held-out score. Higher means more likely to interact; above 0 is a positive call."
)
_METRIC = Column("metric", _text, "The measure, as defined in docs/methods.md.")
_VALUE = Column("value", _float, "The measure's value; null where it is undefined.", True)
_MEASURE = (_FOLD, _METRIC, _VALUE)
_CURVE = (
    Column("fpr", _float, "A false-positive rate."),
    Column("tpr", _float, "The true-positive rate there, averaged over the folds."),
)
_CROSS_VALIDATION = (_JOB, _MODEL, _NEGATIVES, _STRATUM, _SUBSET, _REPEAT)

# Result tables

SUMMARY = Schema(
    "summary",
    "One row per measure. The first five columns are a unique key.",
    (
        _JOB,
        _MODEL,
        _NEGATIVES,
        _STRATUM,
        _METRIC,
        _VALUE,
        Column("low", _float, "The interval's lower end; null if there is none.", True),
        Column("high", _float, "The interval's upper end; null if there is none.", True),
        Column("interval", _text, "'range': lowest and highest over subsets and repeats. Null for a single one.", True),
    ),
)
FOLD_MEASURES = Schema("fold_measures", "Each measure in each fold.", (*_CROSS_VALIDATION, *_MEASURE))
ROC = Schema("roc", "Each cross-validation's ROC curve.", (*_CROSS_VALIDATION, *_CURVE))
SCORES = Schema("scores", "Each model's score for each pair.", (*_CROSS_VALIDATION, _FOLD, *_IDS, _LABEL, _SCORE))
PAIRS = Schema(
    "pairs", "The sampled pairs and their folds.", (_JOB, _NEGATIVES, _STRATUM, _SUBSET, _REPEAT, _FOLD, *_IDS, _LABEL)
)
LEFT_OUT = Schema(
    "left_out",
    "Everything that was left out, with the reason.",
    (
        Column("source", _text, "The input or the sample that it was left out of."),
        Column("reason", _text, "Why."),
        Column("unit", _text, "What is counted: lines, columns, rows, pairs, draws or files."),
        Column("count", pa.int64(), "How many."),
        Column("names", pa.list_(_text), "The proteins, or columns, concerned."),
    ),
)

# Tables in the store

INTERACTIONS = Schema(
    "interactions",
    "A shard of an interaction table.",
    (*_IDS, Column("label", pa.bool_(), "Whether the pair interacts; null if rows give it both ways.", True)),
)
PROTEINS = Schema(
    "proteins", "Proteins, sorted by id.", (_PROTEIN, Column("sequence", _text, "Its amino acids, in upper case."))
)
DOMAINS = Schema(
    "domains",
    "One row per occurrence of a domain.",
    (
        _PROTEIN,
        Column("domain", _text, "The domain's family."),
        Column("evalue", _float, "The hit's E-value, if known.", True),
        Column("score", _float, "The hit's bit score, if known.", True),
    ),
)
LIBRARY = Schema("library", "The profiles of an HMM library.", (Column("name", _text, "The profile's name."),))
FEATURES = Schema(
    "features",
    "Scaled features, a row per row of the proteins table.",
    (
        Column("width", _int, "The number of features."),
        Column("columns", pa.list_(_int), "The features that are not 0."),
        Column("values", pa.list_(pa.float32()), "Their values."),
    ),
)
POSITIVES = Schema("positives", "The interactions of a network or of a subset.", _NUMBERS)
FORBIDDEN = Schema("forbidden", "The pairs that are never drawn as negatives.", _NUMBERS)
SEEDS = Schema("seeds", "A subset's seed proteins.", (_NUMBER,))
REJECTED_DRAWS = Schema("rejected_draws", "Per rejected draw of a subset, the protein that cost it most.", (_NUMBER,))
SAMPLES = Schema("samples", "The pairs drawn for one repeat of one subset.", (_NEGATIVES, *_NUMBERS, _LABEL, _FOLD))
HELD_OUT_SCORES = Schema("held_out_scores", "One cross-validation's scores, in its sample's order.", (_SCORE,))
HELD_OUT_MEASURES = Schema("held_out_measures", "One cross-validation's measures.", _MEASURE)
HELD_OUT_ROC = Schema("held_out_roc", "One cross-validation's ROC curve.", _CURVE)

ALL = [value for value in list(globals().values()) if isinstance(value, Schema)]

if __name__ == "__main__":
    for schema in ALL:
        Path(sys.argv[1], f"{schema.name}.json").write_text(schema.as_json())
