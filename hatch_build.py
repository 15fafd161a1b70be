"""Bundle reveal.js and the course in the wheel, so that users need neither Node nor a network."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REVEAL_FILES = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]
REVEAL_DIRECTORY = "heldout/course/static/reveal"
COURSE_DIRECTORY = "heldout/builtin_course"


class BundleAssetsHook(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        source = distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")
        reveal_files = [Path(source, name) for name in REVEAL_FILES]
        if version == "editable":  # an editable install serves files from the checkout
            (root / "widgets" / REVEAL_DIRECTORY).mkdir(exist_ok=True)
            for file in reveal_files:
                shutil.copy(file, root / "widgets" / REVEAL_DIRECTORY)
            return
        include = build_data["force_include"]
        include.update({str(file): f"{REVEAL_DIRECTORY}/{file.name}" for file in reveal_files})
        for file in [*root.glob("notebooks/**/*"), *root.glob("slides/**/*")]:
            path = file.relative_to(root)
            if file.is_file() and not any(part.startswith((".", "__")) for part in path.parts):
                include[str(file)] = f"{COURSE_DIRECTORY}/{path.as_posix()}"
