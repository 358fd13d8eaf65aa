import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder with classic/ and wild/ tables."""
    if "BAKEOFF_DATA" not in os.environ:
        pytest.skip("BAKEOFF_DATA names no folder of real tables")
    return Path(os.environ["BAKEOFF_DATA"]).resolve()
