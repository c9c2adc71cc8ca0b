import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from bellman_core.errors import BellmanError
from bellman_core.film.cache import Cache


def writing(data):
    return lambda path: path.write_bytes(data)


def test_work_is_done_once_for_each_key(tmp_path):
    cache = Cache(tmp_path)
    assert cache.fetch(["ab", "c"], ".x", writing(b"1")).read_bytes() == b"1"
    assert cache.fetch(["ab", "c"], ".x", writing(b"2")).read_bytes() == b"1"
    assert cache.fetch(["a", "bc"], ".x", writing(b"3")).read_bytes() == b"3"
    assert cache.fetch(["ab", "c"], ".y", writing(b"4")).suffix == ".y"


@pytest.mark.parametrize("damage", [writing(b""), writing(b"wrong"), lambda path: path.unlink()])
def test_a_damaged_entry_is_made_again(tmp_path, damage):
    cache = Cache(tmp_path)
    damage(cache.fetch(["key"], ".x", writing(b"right")))
    assert cache.fetch(["key"], ".x", writing(b"right")).read_bytes() == b"right"


def test_a_full_disk_is_one_line_and_leaves_nothing(tmp_path):
    def fill(path):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    cache = Cache(tmp_path)
    with pytest.raises(BellmanError, match="No space left on device"):
        cache.fetch(["key"], ".x", fill)
    assert not list(cache.folder.iterdir())


def test_racing_writers_all_get_the_one_entry(tmp_path):
    cache, together = Cache(tmp_path), Barrier(6)

    def race(n):
        return cache.fetch(["key"], ".x", lambda p: (p.write_text(str(n)), together.wait()))

    with ThreadPoolExecutor(6) as pool:
        (path,) = set(pool.map(race, range(6)))
    assert path.read_text() in set("012345") and len(list(cache.folder.iterdir())) == 1


def test_the_entries_unused_for_longest_make_room(tmp_path):
    cache = Cache(tmp_path, max_bytes=350)
    mine = tmp_path / "notes"
    mine.mkdir()
    os.utime(mine, (0, 0))
    for age, key in enumerate("abc"):
        os.utime(cache.fetch([key], ".x", writing(bytes(100))).parent, (age, age))
    cache.find(["a"], ".x")
    cache.fetch(["d"], ".x", writing(bytes(100)))
    assert [key for key in "abcd" if cache.find([key], ".x")] == ["a", "c", "d"]
    assert mine.exists()
