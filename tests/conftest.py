import pytest
from hypothesis import settings
from support import Clone

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "a clone")
