import pytest

from tests.support.stack import PROVIDERS


@pytest.fixture
def server(guarded):
    return guarded(*PROVIDERS)
