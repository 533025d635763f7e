import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def exports():
    """Official exports, which are not ours to ship."""
    if not os.environ.get("DEBIAS_CLR_TEST_DATA"):
        pytest.skip("set DEBIAS_CLR_TEST_DATA to the exports named in docs/developing.md")
    return Path(os.environ["DEBIAS_CLR_TEST_DATA"])
