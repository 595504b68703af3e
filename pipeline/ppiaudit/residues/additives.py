"""Compounds that are in a structure for the experiment's sake, by their PDB chemical component codes."""

_KINDS = {
    "salts": "NA K LI RB CS CL BR IOD F NH4 SO4 SO3 PO4 PI 2HP NO3 NO2 SCN AZI CO3 BCT BO3 BO4",
    "buffers": "ACT ACY FMT CIT FLC TLA TAR MLI MLA MLT SIN CAC IMD TRS TAM BTB B3P MES EPE MPO PIN CXS NHE BCN",
    "solvents": "GOL EDO PGO PGR PDO BU1 BU2 BU3 1BO HEZ MPD MRD HTO EOH MOH IPA POL TBU DMS DMF DIO ACN CCN",
    "polyethylene glycols": "PEG PGE PG0 PG4 PG5 PG6 1PE 2PE P6G P33 P4C PE3 PE4 PE5 PE8 7PE 12P 15P XPE ETX JEF",
    "reducing and denaturing agents": "BME DTT DTU DTV DTD TCE URE GAI",
    "detergents and host lipids": "BOG BNG HTG SOG LMT LMU DMU UMQ LDA C8E CE9 CPS SDS OLC OLB OCT D10 D12",
    "atoms for phasing": "HG MMC EMC PT AU OS IR PB XE KR SM EU GD YB IRI NCO",
    "unknown": "UNX UNL",
}
ADDITIVES = frozenset(code for codes in _KINDS.values() for code in codes.split())

# Sugars of these kinds are glycosylation, not ligands, when a chain of bonds ties them to a protein.
GLYCAN_SUGARS = frozenset(
    ["NAG", "NDG", "NGA", "A2G", "MAN", "BMA", "FUC", "FUL", "GAL", "GLA", "GLC", "BGC", "SIA", "XYP"]
)
