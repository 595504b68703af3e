"""Every stored table, declared once. `python -m ppiaudit.store.schemas DIR` writes them out as JSON."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from ppiaudit.residues.chains import BIT
from ppiaudit.residues.tracks import PARTNERS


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
_MODEL = Column("model", _text, "A built-in model or control, or the user's predictor.")
_NEGATIVES = Column("negatives", _text, "The protocol that drew the negatives; null where none applies.", True)
_STRATUM = Column("stratum", _text, "'all', or a part or variant of the data, such as 'dna' or 'null-rewired'.")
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
_METRIC = Column("metric", _text, "The measure, as the docs define it.")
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
        Column("interval", _text, "'range' (lowest to highest over subsets and repeats), 'ci95', or null.", True),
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
        Column("unit", _text, "What is counted: rows, pairs, proteins, residues and so on."),
        Column("count", pa.int64(), "How many."),
        Column("names", pa.list_(_text), "The proteins, columns or files concerned."),
    ),
)

_RESIDUE = (Column("id", _text, "The protein's id."), Column("position", _int, "The residue's place in it, from 1."))
RESIDUE_LABELS = Schema(
    "residue_labels",
    "Every residue of the benchmark.",
    (
        *_RESIDUE,
        Column("residue", _text, "Its letter; X if no file gives it."),
        *(
            Column(
                partner, pa.int8(), f"1 if it binds {partner}; null if unannotated, or if no labels are for that.", True
            )
            for partner in PARTNERS
        ),
    ),
)
RESIDUE_SCORES = Schema(
    "residue_scores",
    "Each predictor's score for each annotated residue.",
    (_JOB, _MODEL, *_RESIDUE, Column("score", _float, "As the predictor gave it.")),
)
_POINTS = (
    Column("curve", _text, "'roc', 'precision-recall', 'cpr' or 'opr'."),
    Column("x", _float, "The false-positive rate for 'roc', and the sensitivity for the others."),
    Column("y", _float, "The sensitivity, the precision, the CPR or the OPR."),
)
CURVES = Schema("curves", "Each residue predictor's curves.", (_JOB, _MODEL, *_POINTS))
_HAS_INTERFACES = Column(
    "has_interfaces", pa.bool_(), "False if it is from BioLiP alone, which lists no contacts between whole proteins."
)
_CANDIDATE = (
    _RESIDUE[0],
    Column("accession", _text, "Its UniProt accession, if known.", True),
    Column("full_sequence", pa.bool_(), "Whether it is on a given full sequence, and not on a chain's own."),
    Column("chains", pa.list_(_text), "The chains behind it, as entry_chain."),
    _HAS_INTERFACES,
    Column("dropped", _text, "Why it is not in the benchmark; null if it is.", True),
)
BENCHMARK_PROTEINS = Schema(
    "benchmark_proteins",
    "Every protein that the structures gave, kept or not.",
    (
        *_CANDIDATE,
        Column("length", _int, "Its number of residues."),
        Column("observed", _int, "How many of them are seen in some chain."),
        *(Column(partner, _int, f"How many bind {partner} in some chain.") for partner in BIT),
        Column("protein_in_single_complex", _int, "How many bind protein in one entry, chosen at random."),
    ),
)

# Tables in the store

INTERACTIONS = Schema(
    "interactions",
    "A shard of an interaction table.",
    (
        *_IDS,
        Column(
            "label",
            pa.bool_(),
            "Whether the pair interacts; null if it is neither a positive nor a safe negative.",
            True,
        ),
    ),
)
PROTEINS = Schema(
    "proteins",
    "Proteins. Other tables refer to them by row number.",
    (_PROTEIN, Column("sequence", _text, "Its amino acids, in upper case.")),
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

TRACKS = Schema(
    "tracks",
    "Labels or scores as read from a file: a row per protein and column.",
    (
        Column("name", _text, "The partner, or the column of scores; empty if the file holds one predictor."),
        Column("ids", pa.list_(_text), "What the protein may be called, likeliest first."),
        Column("sequence", _text, "Its letters, with X where they are not given."),
        Column("values", pa.list_(_float), "One per residue; NaN where none is given."),
        Column("source", _text, "The file, for messages."),
    ),
)
ALIGNED_SCORES = Schema(
    "aligned_scores",
    "A row group per predictor, with a row per annotated residue of the residue_labels beside it.",
    (Column("score", _float, "As the predictor gave it."),),
)
PREDICTORS = Schema(
    "predictors",
    "The predictors of aligned_scores, in its order.",
    (_MODEL, Column("coverage", _float, "The share of labelled proteins that it has scores for.")),
)
RESAMPLED_MEASURES = Schema(
    "resampled_measures",
    "One residue predictor's measures.",
    (_STRATUM, _METRIC, Column("values", pa.list_(_float), "On the data, then on each resample; NaN if undefined.")),
)
PREDICTOR_CURVES = Schema("predictor_curves", "One residue predictor's curves.", _POINTS)
_MARKS = Column("marks", pa.binary(), "A byte per residue: 1 observed, plus 2 protein, 4 DNA, 8 RNA, 16 ligand.")
CHAINS = Schema(
    "chains",
    "Protein chains and their contacts, as read from structures or BioLiP.",
    (
        Column("entry", _text, "The structure's id, in lower case."),
        Column("name", _text, "The author's name for the chain."),
        Column("accessions", pa.list_(_text), "The UniProt accessions that the entry gives it."),
        Column("sequence", _text, "The chain's own sequence."),
        _MARKS,
        _HAS_INTERFACES,
    ),
)
CANDIDATES = Schema(
    "candidates",
    "Proteins merged over their chains, before homologues are removed.",
    (
        *_CANDIDATE,
        Column("sequence", _text, "Its letters."),
        _MARKS,
        Column("single_marks", pa.binary(), "The same, from one entry."),
    ),
)
HITS = Schema(
    "hits",
    "Alignments with E < 0.001 between the rows of a proteins table.",
    (
        Column("query", _int, "A row number, from 0."),
        Column("target", _int, "Another."),
        Column("identity", _float, "Identical residues, as a share of the alignment's columns."),
        Column("query_cover", _float, "The share of the query that is aligned."),
        Column("target_cover", _float, "The share of the target that is aligned."),
    ),
)

ALL = [value for value in list(globals().values()) if isinstance(value, Schema)]

if __name__ == "__main__":
    for schema in ALL:
        Path(sys.argv[1], f"{schema.name}.json").write_text(schema.as_json())
