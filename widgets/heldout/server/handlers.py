"""The request handlers of a course, for Voilà or any other Jupyter server."""

import asyncio
import contextlib
from http import HTTPStatus
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado import web, websocket

from ..course.executor import build_kernel_environment
from ..course.loading import BUILTIN_COURSE_ROOT, Page
from ..course.pages import STATIC_DIRECTORY, SiteRenderer
from .compat.voila import get_frontend_config
from .sessions import KERNEL_STOPPED_MESSAGE, KernelLimitError, Message, SessionManager

#: The JupyterLab extensions that the built-in course loads. Other courses load all.
BUILTIN_COURSE_EXTENSIONS = (
    "@voila-dashboards/widgets-manager8",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
)
#: The WebSocket close codes "normal closure" and "going away": the user left the page.
_CLEAN_CLOSE_CODES = (1000, 1001)
_ERROR_PAGES = {
    403: ("This room needs its link", "Open the whole link that your lecturer gave you."),
    404: ("There is no such page", "It may have been renamed. The course's front page lists all."),
}


def build_routes(root_url: str, site: SiteRenderer, session_manager: SessionManager) -> list[Any]:
    """Return the routes of a course whose landing page is ``root_url``, which ends in a slash."""
    arguments = {"root_url": root_url, "site": site, "session_manager": session_manager}
    routes = [
        (root_url, LandingPageHandler, arguments),
        (root_url + r"assets/(.*)", AssetHandler, {"path": STATIC_DIRECTORY}),
        (root_url + r"session/([\w-]+)", SessionWebSocketHandler, arguments),
        (root_url + r"(?:voila/render/)?(.*\.ipynb)", PageHandler, arguments),
        (root_url + r"(.*\.png)", ThumbnailHandler, arguments),
        (root_url + r"(login)?.*", NotFoundHandler, arguments),
    ]
    if root_url == "/":
        return routes
    redirect = (root_url.rstrip("/"), web.RedirectHandler, {"url": root_url, "permanent": False})
    return [redirect, *routes]


class AssetHandler(web.StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


class CourseHandler(JupyterHandler):
    """Renders errors as course pages. `JupyterHandler` checks the Host header and the user."""

    def initialize(
        self, root_url: str, site: SiteRenderer, session_manager: SessionManager
    ) -> None:
        self.root_url, self.site = root_url, site
        self.page_sessions = session_manager  # JupyterHandler.session_manager is Jupyter's own

    def send_error_page(self, status: int, title: str, text: str, retry_seconds: int = 0) -> None:
        self.set_status(status)
        self.finish(self.site.render_error_page(title, text, self.root_url, retry_seconds))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        default = (HTTPStatus(status_code).phrase, "The server's log has the details.")
        self.send_error_page(status_code, *_ERROR_PAGES.get(status_code, default))


class LandingPageHandler(CourseHandler):
    @web.authenticated
    def get(self) -> None:
        self.finish(self.site.render_landing_page())


class NotFoundHandler(CourseHandler):
    """Responds 404, or 403 at the login URL, to which unauthenticated requests are redirected."""

    @allow_unauthenticated
    def get(self, login: str | None) -> None:
        raise web.HTTPError(403 if login else 404)


class ThumbnailHandler(CourseHandler):
    @web.authenticated
    def get(self, path: str) -> None:
        course = self.site.course
        if path not in [page.thumbnail_path for page in course.list_pages()]:
            raise web.HTTPError(404)
        self.set_header("Content-Type", "image/png")
        self.finish((course.root / path).read_bytes())


class PageHandler(CourseHandler):
    """Sends a page without its outputs, which `SessionWebSocketHandler` streams afterwards."""

    @web.authenticated
    async def get(self, path: str) -> None:
        if self.request.path.startswith(f"{self.root_url}voila/render/"):  # Voilà's URL scheme
            return self.redirect((self.request.uri or "").replace("/voila/render/", "/", 1))
        if not (page := self.site.course.find_page(path)):
            raise web.HTTPError(404)
        if page.load_error:
            return self.send_error_page(500, "This notebook is damaged", page.load_error)
        self.set_header("Cache-Control", "no-store")
        live_config: dict[str, Any] | None = None
        if "receiver" in self.request.arguments:  # reveal.js requests a speaker-view preview
            live_config = {}
        elif page.code_cells:
            try:
                live_config = await self._start_session(page)
            except KernelLimitError:
                text = "Every seat is taken just now. Stay here: this page tries again by itself."
                return self.send_error_page(503, "The room is full", text, retry_seconds=15)
        self.finish(self.site.render_page(page, live_config=live_config))

    async def _start_session(self, page: Page) -> dict[str, Any]:
        """Start a kernel for ``page``, and return the settings of voila.js and live.js."""
        environment = build_kernel_environment(self.request.full_url(), self.request.query)
        kernel_id = await self.page_sessions.create_session(page, environment)
        extensions = BUILTIN_COURSE_EXTENSIONS if page.root == BUILTIN_COURSE_ROOT else ()
        return {
            **get_frontend_config(self.base_url, extensions),
            "kernelId": kernel_id,
            "visitUrl": f"{self.root_url}session/{kernel_id}",
        }


class SessionWebSocketHandler(WebSocketMixin, websocket.WebSocketHandler, CourseHandler):
    """Streams cell outputs to a page. A clean close shuts down the page's kernel."""

    kernel_id = ""

    async def get(self, kernel_id: str) -> None:
        if self.current_user is None:
            raise web.HTTPError(403)
        await super().get(kernel_id)

    def open(self, kernel_id: str) -> None:
        super().open()
        self.set_nodelay(True)
        if not (session := self.page_sessions.sessions.get(kernel_id)):
            return self.send_message({"ended": KERNEL_STOPPED_MESSAGE})
        self.kernel_id = kernel_id
        self.page_sessions.attach_client(session, self.send_message)

    def send_message(self, message: Message) -> None:
        with contextlib.suppress(websocket.WebSocketClosedError):
            self.write_message(message)

    def on_message(self, message: str | bytes) -> None:
        """Ignore ``message``: the protocol is server-to-client only."""

    def on_close(self) -> None:
        session = self.page_sessions.sessions.get(self.kernel_id)
        if session and session.send_to_client == self.send_message:  # not replaced by a reconnect
            session.send_to_client = None
            if self.close_code in _CLEAN_CLOSE_CODES:
                shutdown = self.page_sessions.close_session(self.kernel_id)
                self._shutdown_task = asyncio.create_task(shutdown)
