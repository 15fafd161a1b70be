"""Print decks to PDF with the installed Chromium, Chrome or Edge, driven by Playwright."""

import mimetypes
import os
import shutil
from collections.abc import Iterable, Mapping
from functools import partial
from urllib.parse import quote, unquote, urlsplit

lazy from playwright.sync_api import Browser, Error, Route, sync_playwright

DECK_TIMEOUT_SECONDS = 180
#: Requests to this reserved domain are answered from memory. ``file:`` URLs would not work: a
#: browser installed as a snap cannot read temporary files.
_SITE_URL = "https://heldout.invalid/"
_BROWSER_CANDIDATES = [
    *["chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge"],
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ["Google Chrome", "Chromium", "Microsoft Edge"]
    ),
    *(
        rf"%{variable}%\{path}"
        for path in [
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ]
        for variable in ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"]
    ),
]
_IS_RENDERED_SCRIPT = """() => {
  const pending = "[data-saved] > .ho:not([data-ready]), .ho-plot:empty";
  return document.querySelector(".pdf-page")
    && ![...document.querySelectorAll(pending)].some((element) => element.offsetWidth);
}"""
_FINISH_LAYOUT_SCRIPT = """async () => {
  await document.fonts.ready;
  for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) animation.cancel();
}"""


def find_browser() -> str:
    """Return the executable that ``HELDOUT_BROWSER`` names, or else Chromium, Chrome or Edge."""
    configured = os.environ.get("HELDOUT_BROWSER")
    candidates = [configured] if configured else map(os.path.expandvars, _BROWSER_CANDIDATES)
    if executable := next(filter(None, map(shutil.which, candidates)), None):
        return executable
    reason = f"{configured} was not found" if configured else "none was found"
    raise ValueError(
        f"--pdf needs Chromium, Chrome or Edge, and {reason}. "
        "Install one, or set the environment variable HELDOUT_BROWSER to its path."
    )


def print_decks(executable: str, files: Mapping[str, bytes], names: Iterable[str]) -> list[bytes]:
    """Return a PDF for each deck in ``names``, which are keys of the site's ``files``."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=executable,
                args=["--no-proxy-server"],
                timeout=1000 * DECK_TIMEOUT_SECONDS,
            )
        except Error as error:
            details = error.message[-400:]
            raise OSError(f"{executable} failed to start. Nothing was written. {details}") from None
        with browser:
            return [_print_deck(browser, files, name) for name in names]


def _print_deck(browser: Browser, files: Mapping[str, bytes], name: str) -> bytes:
    try:
        with browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="light") as tab:
            tab.set_default_timeout(1000 * DECK_TIMEOUT_SECONDS)
            tab.route(f"{_SITE_URL}**", partial(_fulfill_request, files))
            tab.goto(f"{_SITE_URL}{quote(name)}?print-pdf")
            tab.wait_for_function(_IS_RENDERED_SCRIPT)
            tab.evaluate(_FINISH_LAYOUT_SCRIPT)
            return tab.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
    except Error as error:
        raise OSError(f"{name} could not be printed: {error.message}") from None


def _fulfill_request(files: Mapping[str, bytes], route: Route) -> None:
    name = unquote(urlsplit(route.request.url).path).removeprefix("/")
    if name in files:
        route.fulfill(body=files[name], content_type=mimetypes.guess_type(name)[0])
    else:
        route.fulfill(status=404)
