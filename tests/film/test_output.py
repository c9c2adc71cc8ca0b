import errno

import pytest

from bellman_core.errors import BadInput, BellmanError
from bellman_core.film.output import replacing


def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(tmp_path):
    output = tmp_path / "a.mp4"
    output.write_text("earlier")
    with pytest.raises(BellmanError, match="No space"), replacing(output) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "earlier"


def test_folders_made_for_a_failed_render_are_taken_away(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "new" / "deep" / "a.mp4"):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_bad_places_are_refused_before_the_work(tmp_path):
    grid = tmp_path / "grid.png"
    grid.write_text("S 1")
    (tmp_path / "link.png").symlink_to(grid)
    (tmp_path / "folder.png").mkdir()
    for name in ("grid.png", "link.png", "folder.png", "grid.png/a.png", "x" * 300 + ".png"):
        with pytest.raises(BadInput, match=r"^-o: "), replacing(tmp_path / name, [grid]):
            pytest.fail(name)
