import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Beside other test processes, BLAS threads spend most of their time waiting for each other."""
    with threadpool_limits(1):
        yield
