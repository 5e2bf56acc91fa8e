import pytest

from helpers import read_table


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "lab.csv"

    def read(content, saved_as="utf-8", **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(saved_as))
        return read_table(path, **options)

    return read
