"""Files to and from the browser, in chunks: a Jupyter server drops any message over 10 MiB."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .core import resource_limits

CHUNK_SIZE = 2_000_000
_MAX_NAME_LENGTH = 200

#: A JSON message, and a chunk of the file.
type Reply = tuple[dict[str, Any], bytes]


@cache
def read_asset(name: str) -> str:
    """Return the text of a file in ``static``."""
    return (Path(__file__).parent / "static" / name).read_text("utf-8")


class _Transfer(anywidget.AnyWidget):
    """Sends one reply to each of the browser's requests."""

    _esm = traitlets.Unicode(read_asset("transfer.js")).tag(sync=True)
    kind = traitlets.Unicode().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)
    detail = traitlets.Unicode().tag(sync=True)

    def handle_request(self, request: dict[str, Any], buffers: list[Any]) -> Reply:
        raise NotImplementedError

    def _handle_custom_msg(self, content: Any, buffers: Any) -> None:
        try:
            reply, chunk = self.handle_request(content, buffers)
        except Exception as error:
            reply, chunk = {"error": str(error)}, b""
        self.send(reply | {"id": content.get("id")}, [chunk] if chunk else [])


class Upload(_Transfer):
    """A drop zone. It calls ``on_start``, then ``on_file`` or ``on_error``."""

    def __init__(
        self,
        on_start: Callable[[], None],
        on_file: Callable[[str, bytes], None],
        on_error: Callable[[str, Exception], None],
        **traits: str,
    ) -> None:
        super().__init__(kind="upload", **traits)
        self._on_start, self._on_file, self._on_error = on_start, on_file, on_error
        self._upload_key: tuple[Any, ...] = ()
        self._received = bytearray()

    def handle_request(self, request: dict[str, Any], buffers: list[Any]) -> Reply:
        name, size = Path(str(request["name"])).name[-_MAX_NAME_LENGTH:], int(request["size"])
        if not buffers:
            self._upload_key, self._received = (request["id"], size), bytearray()
            self._on_start()
        try:
            resource_limits.get_upload_limits().check_size(size)
            if (request["id"], size) != self._upload_key or request["offset"] != len(
                self._received
            ):
                raise ValueError("The upload was interrupted. Choose the file again.")
            self._received += buffers[0] if buffers else b""
            if len(self._received) > size:
                raise ValueError("The file changed while it was sent. Choose it again.")
        except ValueError as error:
            self._upload_key, self._received = (), bytearray()
            self._on_error(name, error)
            return {"done": True}, b""
        if len(self._received) < size:
            return {"offset": len(self._received), "length": CHUNK_SIZE}, b""
        data, self._upload_key, self._received = bytes(self._received), (), bytearray()
        self._on_file(name, data)
        return {"done": True}, b""


class Download(_Transfer):
    """A button that saves what ``render`` returns. The kernel writes no file."""

    def __init__(self, name: str, render: Callable[[], str], **traits: str) -> None:
        super().__init__(kind="download", **traits)
        self._name, self._render, self._data = name, render, b""

    def handle_request(self, request: dict[str, Any], buffers: list[Any]) -> Reply:
        start = int(request["offset"])
        data = self._data if start else self._render().encode()
        is_done = start + CHUNK_SIZE >= len(data)
        self._data = b"" if is_done else data
        return {"name": self._name, "done": is_done}, data[start : start + CHUNK_SIZE]
