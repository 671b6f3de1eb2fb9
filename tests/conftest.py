import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def sample():
    return ROOT / "data" / "sample"


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("DETOXIS_CORPORA"):
        pytest.skip("set DETOXIS_CORPORA to the folder that holds the real corpora")
    return Path(os.environ["DETOXIS_CORPORA"]).resolve()
