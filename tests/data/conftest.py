import pytest


@pytest.fixture
def file(tmp_path):
    """Writes text or bytes to a file whose name says nothing of its format."""

    def write(content, name="table"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
