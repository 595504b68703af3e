"""BioGRID's tab3 download, by Swiss-Prot accession."""

from ppiaudit.formats.tables import TableFormat

MARK = "swissprotaccessionsinteractora"
TAB3 = TableFormat(
    columns={
        "first protein": MARK,
        "second protein": "swissprotaccessionsinteractorb",
        "system": "experimentalsystem",
        "system type": "experimentalsystemtype",
        "first organism": "organismidinteractora",
        "second organism": "organismidinteractorb",
    },
    most_unnamed=0,
    expected="BioGRID's tab3 columns",
)
RNA_SYSTEMS = ("Affinity Capture-RNA", "Protein-RNA")


def objection(row: dict[str, str]) -> str | None:
    """Why a row, given by role, is no physical interaction between two known proteins of one organism."""
    if row["system type"].lower() != "physical":
        return "genetic interactions"
    if row["system"] in RNA_SYSTEMS:
        return "interactions with RNA"
    if row["first organism"] != row["second organism"]:
        return "interactions between organisms"
    return "a gene has several accessions" if "|" in row["first protein"] + row["second protein"] else None
