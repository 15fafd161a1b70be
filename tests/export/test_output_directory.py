"""An export overwrites only the unmodified files that its manifest lists."""

import json
import os
from pathlib import Path

import pytest

from heldout.export.output_directory import MANIFEST_NAME, OutputDirectory

#: The first release's manifest for files that contain b"old", b"pdf" and b"a".
RELEASED_MANIFEST = """{
 "written": {
  "index.html": [
   "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
  ],
  "slides/a.pdf": [
   "c35b21d6ca39aa7cc3b79a705d989f1a6e88b99ab43988d74048799e3db926a3"
  ],
  "a.html": [
   "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"
  ]
 }
}"""


def read_files(directory):
    files = (file for file in directory.rglob("*") if file.is_file() and file.name != MANIFEST_NAME)
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


def test_replaces_only_unmodified_exported_files(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"user")
    OutputDirectory(tmp_path).replace_files(
        {"a.html": b"1", "old/b.html": b"2", "c.html": b"3", "d.html": b"4"}
    )
    (tmp_path / "c.html").write_bytes(b"modified")
    (tmp_path / "d.html").unlink()
    assert OutputDirectory(tmp_path).replace_files({"a.html": b"new"}) == ["c.html"]
    assert read_files(tmp_path) == {"CNAME": b"user", "a.html": b"new", "c.html": b"modified"}


@pytest.mark.parametrize("name", ["user.html", "modified.html", "user.html/a.html", "directory"])
def test_conflict_leaves_the_directory_unchanged(name, tmp_path):
    OutputDirectory(tmp_path).replace_files({"a.html": b"1", "modified.html": b"2"})
    for user_file in ["user.html", "modified.html"]:
        (tmp_path / user_file).write_bytes(b"user")
    (tmp_path / "directory").mkdir()
    original_files = read_files(tmp_path)
    with pytest.raises(ValueError, match=f"modified since: {name.partition('/')[0]}. Nothing was"):
        OutputDirectory(tmp_path).replace_files({"a.html": b"new", name: b"new"})
    assert read_files(tmp_path) == original_files


@pytest.mark.skipif(os.name == "nt", reason="Symlinks need a privilege on Windows.")
def test_does_not_write_through_a_symlink(tmp_path):
    for name in ["site", "target"]:
        (tmp_path / name).mkdir()
    (tmp_path / "site/assets").symlink_to(tmp_path / "target")
    with pytest.raises(ValueError, match=r"assets/a\.css"):
        OutputDirectory(tmp_path / "site").replace_files({"assets/a.css": b""})
    assert read_files(tmp_path / "target") == {}


def test_manifest_entries_outside_the_directory_are_not_deleted(tmp_path):
    OutputDirectory(tmp_path).replace_files({"outside": b"1"})
    digests = json.loads((tmp_path / MANIFEST_NAME).read_text())["written"]["outside"]
    (site := tmp_path / "site").mkdir()
    names = ["../outside", str(tmp_path / "outside")]
    (site / MANIFEST_NAME).write_text(json.dumps({"written": dict.fromkeys(names, digests)}))
    OutputDirectory(site).replace_files({})
    assert (tmp_path / "outside").exists()


def test_released_manifest_is_honoured(tmp_path):
    (tmp_path / ".heldout-export.json").write_text(RELEASED_MANIFEST)
    (tmp_path / "slides").mkdir()
    for name, content in {"index.html": b"old", "slides/a.pdf": b"pdf", "a.html": b"user"}.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=r"modified since: a\.html\."):
        OutputDirectory(tmp_path).check_conflicts(["index.html", "a.html"])
    assert OutputDirectory(tmp_path).replace_files({"index.html": b"new"}) == ["a.html"]
    assert read_files(tmp_path) == {"index.html": b"new", "a.html": b"user"}


def test_manifest_is_written_in_the_released_format(tmp_path):
    files = {"index.html": b"old", "slides/a.pdf": b"pdf", "a.html": b"a"}
    OutputDirectory(tmp_path).replace_files(files)
    assert (tmp_path / ".heldout-export.json").read_text() == RELEASED_MANIFEST


def test_invalid_manifest_raises(tmp_path):
    (tmp_path / MANIFEST_NAME).write_text("[")
    with pytest.raises(ValueError, match="is invalid"):
        OutputDirectory(tmp_path)


def test_interrupted_export_can_be_rerun(tmp_path, monkeypatch):
    OutputDirectory(tmp_path).replace_files({"a": b"1", "b": b"1"})
    replace = Path.replace

    def replace_or_interrupt(file, target):
        if target.name == "b":
            raise KeyboardInterrupt
        return replace(file, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_interrupt)
        OutputDirectory(tmp_path).replace_files({"a": b"2", "b": b"2"})
    OutputDirectory(tmp_path).replace_files({"a": b"3", "b": b"3"})
    assert read_files(tmp_path) == {"a": b"3", "b": b"3"}
