"""A pipeline in format 1 must keep opening. It has made-up stays and a tiny random text model."""

import json
from pathlib import Path

import numpy as np

from debias_clr import load_pipeline
from extracts import ward, write_study

SAVED = Path(__file__).parent / "saved-pipeline-1"


def test_it_gives_the_same_embeddings_and_still_audits(tmp_path):
    pipeline = load_pipeline(SAVED / "pipeline")
    for method, expected in json.loads((SAVED / "expected.json").read_bytes()).items():
        np.testing.assert_allclose(
            pipeline.apply(write_study(tmp_path), method=method), expected, atol=1e-4
        )
    audit = pipeline.audit(write_study(tmp_path, ward(100, "new", seed=1)))
    assert audit.query("by == 'all' and metric == 'leakage_auc'")["drift"].item() == "no"
