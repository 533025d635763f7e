"""The reader of each `source.format`."""

from debias_clr.sources import eicu, mimic_iv, redcap, tables

READERS = {
    "eicu": eicu.read,
    "mimic-iv": mimic_iv.read,
    "redcap": redcap.read,
    "tables": tables.read,
}
