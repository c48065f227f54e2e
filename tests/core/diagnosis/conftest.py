import pytest

from tests.support.stack import FIVE


@pytest.fixture
def server(guarded):
    return guarded(*FIVE)
