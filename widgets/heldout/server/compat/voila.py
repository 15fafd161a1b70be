"""Patches and undocumented hooks of Voilà."""

import json
import re
from functools import cache
from typing import Any

from tornado import web
from voila.app import Voila
from voila.configuration import VoilaConfiguration
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler
from voila.utils import get_page_config

from .jupyter import enable_tcp_nodelay

_ALLOWED_ROUTES = re.compile(r"api/kernels|voila/(static|labextensions)/")


class KernelWebSocketHandler(VoilaKernelWebsocketHandler):
    """Drops ``execute_input`` messages, which contain cell source, in both wire protocols.

    Voilà assumes the v1 protocol. In the legacy protocol it forwards ``execute_input``, and it
    misreads a binary message's offset count and allocates until memory is exhausted.
    """

    def write_message(self, message: Any, binary: bool = False) -> Any:
        if self.selected_subprotocol:
            return super().write_message(message, binary)
        if isinstance(message, str) and json.loads(message)["msg_type"] == "execute_input":
            return None
        return super(VoilaKernelWebsocketHandler, self).write_message(message, binary)


class ShutdownHandler(web.RequestHandler):
    """Ignores the request that Voilà's client sends on unload; the session stops the kernel.

    Voilà's handler responds 403 without an ``_xsrf`` cookie, which only its tree page sets.
    """

    def post(self) -> None:
        self.set_status(204)


class VoilaApplication(Voila):
    """Voilà without its routes that list, render or serve files.

    Voilà has no option to remove routes, and no callback for the port that it binds.
    """

    def build_routes(self) -> list[Any]:
        """Return a subclass's own routes. Called once ``kernel_manager`` exists."""
        return []

    def on_listening(self) -> None:
        """Called once ``port`` is bound."""

    def init_handlers(self) -> list[Any]:
        enable_tcp_nodelay(self.app.settings)
        routes: list[Any] = [(f"{self.base_url}voila/api/shutdown/.*", ShutdownHandler)]
        for pattern, handler, *arguments in super().init_handlers():
            if handler is VoilaKernelWebsocketHandler:
                handler = KernelWebSocketHandler
            if _ALLOWED_ROUTES.match(pattern.removeprefix(self.base_url)):
                routes.append((pattern, handler, *arguments))
        return [*routes, *self.build_routes()]

    def launch_browser(self) -> None:
        self.on_listening()


@cache
def get_frontend_config(base_url: str, extensions: tuple[str, ...]) -> dict[str, Any]:
    """Return the settings of voila.js, which Voilà otherwise supplies only to its own templates.

    ``extensions`` names the JupyterLab extensions to load; an empty tuple loads all.
    """
    configuration = VoilaConfiguration(
        extension_allowlist=list(extensions), extension_denylist=["jupyterlab_pygments"]
    )
    # An empty URL disables MathJax: pages contain MathML.
    return get_page_config(base_url, {"mathjax_url": ""}, None, configuration)
