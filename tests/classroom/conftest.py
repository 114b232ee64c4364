import pytest

from classroom.classes import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
