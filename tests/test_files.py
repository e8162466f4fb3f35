import stat

import pytest

from graphrec.files import whole_file


def written(path, **options):
    with whole_file(path, **options) as file:
        file.write(b"new")
    return stat.S_IMODE(path.stat().st_mode)


def test_a_file_gets_the_normal_permissions_or_those_it_had_unless_it_is_private(tmp_path):
    (tmp_path / "normal").touch()
    assert written(tmp_path / "a") == stat.S_IMODE((tmp_path / "normal").stat().st_mode)
    assert written(tmp_path / "a", private=True) == 0o600
    assert written(tmp_path / "a") == 0o600


def test_of_two_writers_one_leaves_a_whole_file_and_neither_a_draft(tmp_path):
    with pytest.raises(FileNotFoundError), whole_file(tmp_path / "a") as first:
        first.write(b"old")
        written(tmp_path / "a")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
