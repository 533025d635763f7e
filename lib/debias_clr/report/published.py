"""The paper's own numbers, from `data/published/`."""

import pandas as pd

from debias_clr.project import project_file


def published(name: str) -> pd.DataFrame:
    """The table `data/published/<name>.csv`, whose numbers are in its column `published`."""
    return pd.read_csv(project_file("data", "published", f"{name}.csv"))


def beside_published(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Adds the column `published`, if the paper has such a table."""
    if not project_file("data", "published", f"{name}.csv").exists():
        return table
    return table.merge(published(name), how="left", validate="many_to_one")
