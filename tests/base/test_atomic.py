import os
import stat

import pytest

from voiceprompt.base.atomic import write_atomically


def test_a_new_file_is_private_and_an_old_one_keeps_its_mode_and_its_link(tmp_path):
    file, link = tmp_path / "dotfiles" / "a", tmp_path / "link"
    write_atomically(file, b"one")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    file.chmod(0o640)
    link.symlink_to(file)
    write_atomically(link, b"two")
    assert link.is_symlink() and file.read_bytes() == b"two"
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


def test_a_write_that_fails_leaves_the_old_content_and_nothing_else(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a", b"one")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(OSError):
        write_atomically(tmp_path / "a", b"two")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"one"]
