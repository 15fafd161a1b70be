"""Write an export, replacing only unmodified files that an earlier export wrote."""

import contextlib
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

#: Maps each exported file's name to the SHA-256 digests that its content may have.
type Manifest = dict[str, list[str]]

MANIFEST_NAME = ".heldout-export.json"
MAX_LISTED_CONFLICTS = 8


class OutputDirectory:
    """The destination of an export. File names are relative paths with forward slashes."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._manifest = _read_manifest(self.path / MANIFEST_NAME)

    def check_conflicts(self, names: Iterable[str]) -> None:
        """Raise ValueError if writing any of ``names`` would overwrite a user's file or edit."""
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"The output directory {self.path} is a file. Pass a directory.")
        if conflicts := sorted(set(filter(None, map(self._find_conflict, names)))):
            listing = ", ".join(conflicts[:MAX_LISTED_CONFLICTS])
            if len(conflicts) > MAX_LISTED_CONFLICTS:
                listing += f" and {len(conflicts) - MAX_LISTED_CONFLICTS} more"
            raise ValueError(
                f"In {self.path}, these paths were not written by an export, or were modified "
                f"since: {listing}. Nothing was changed. Move them, or export to another directory."
            )

    def replace_files(self, files: Mapping[str, bytes]) -> list[str]:
        """Write ``files`` and delete the previous export's other files.

        Returns the names of the obsolete files that were kept because they had been modified.
        """
        self.check_conflicts(files)
        self.path.mkdir(parents=True, exist_ok=True)
        new_manifest = {name: [_compute_digest(content)] for name, content in files.items()}
        # Stage every file first, so that a full disk leaves the previous export intact.
        with tempfile.TemporaryDirectory(prefix=".heldout-", dir=self.path) as staging_directory:
            staged = {name: Path(staging_directory, str(index)) for index, name in enumerate(files)}
            for name, file in staged.items():
                file.write_bytes(files[name])
            # Accept both the old and the new digests, so that an interrupted export can be rerun.
            merged = {name: self._manifest.get(name, []) + new_manifest[name] for name in files}
            self._write_manifest(self._manifest | merged, staging_directory)
            for name, file in staged.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                file.replace(self.path / name)
            obsolete = [name for name in self._manifest if name not in files]
            modified = [name for name in obsolete if self._find_conflict(name)]
            for name in set(obsolete) - set(modified):
                (self.path / name).unlink(missing_ok=True)
            self._write_manifest(new_manifest, staging_directory)
        return modified

    def _find_conflict(self, name: str) -> str | None:
        """Return the path that prevents writing or deleting ``name``, if any."""
        file = self.path / name
        if file.resolve() != file or not file.is_relative_to(self.path):  # a symlink or ".."
            return name
        for parent in file.relative_to(self.path).parents:
            if (self.path / parent).is_file():
                return parent.as_posix()
        expected_digests = self._manifest.get(name, [])
        with contextlib.suppress(FileNotFoundError):
            if file.is_dir() or _compute_digest(file.read_bytes()) not in expected_digests:
                return name
        return None

    def _write_manifest(self, manifest: Manifest, staging_directory: str) -> None:
        file = Path(staging_directory, MANIFEST_NAME)
        file.write_text(json.dumps({"written": manifest}, indent=1), "utf-8")
        file.replace(self.path / MANIFEST_NAME)
        self._manifest = manifest


def _read_manifest(file: Path) -> Manifest:
    if not os.path.lexists(file):
        return {}
    try:
        entries = json.loads(file.read_text("utf-8"))["written"]
        return {name: list(digests) for name, digests in entries.items()}
    except ValueError, LookupError, TypeError, AttributeError:
        raise ValueError(
            f"The manifest {file} is invalid, so exported files cannot be distinguished from "
            "yours. Export to another directory."
        ) from None


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
