"""Take screenshots of a widget, given as a Python expression, in one or more views::

    python -m tests.browser.screenshots "ho.LineFitter()" out/line [VIEW ...]

The views are light, dark, narrow, slide and figure; ``all`` combines them in one contact sheet.
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from tests.browser import launch
from tests.browser.harness import VIEWPORT_SIZES, WidgetHarness

import heldout as ho


def capture_widget(browser, widget, view):
    """Return a PNG of ``widget``; ``view`` is "figure" or a key of `VIEWPORT_SIZES`."""
    if view == "figure":
        return widget.figure()._repr_png_()
    width, height = VIEWPORT_SIZES[view]
    color_scheme = "dark" if view == "dark" else "light"
    context = browser.new_context(
        viewport={"width": width, "height": height}, color_scheme=color_scheme
    )
    errors = launch.collect_errors(context)
    page = context.new_page()
    page.on("pageerror", lambda error: print(error.stack))
    WidgetHarness(page, widget, as_slide=view == "slide")
    png = (page if view == "slide" else page.locator(".ho")).screenshot(animations="disabled")
    context.close()
    assert not errors, errors
    return png


def _build_contact_sheet(pngs):
    light, dark, narrow, slide, figure = (Image.open(io.BytesIO(png)) for png in pngs)
    second_row_top = max(light.height, dark.height) + 10
    size = 2 * 1080 + 380, max(narrow.height, second_row_top + max(slide.height, figure.height))
    contact_sheet = Image.new("RGB", size, "#888")
    slide = slide.resize((1070, 602))
    positions = [(0, 0), (1080, 0), (2160, 0), (0, second_row_top), (1080, second_row_top)]
    for image, position in zip([light, dark, narrow, slide, figure], positions, strict=True):
        contact_sheet.paste(image, position)
    buffer = io.BytesIO()
    contact_sheet.save(buffer, "png")
    return buffer.getvalue()


def main(source, output_prefix, *views):
    namespace = {"ho": ho, "np": np}
    *setup_lines, expression = source.strip().splitlines()
    exec("\n".join(setup_lines), namespace)
    widget = eval(expression, namespace)
    Path(output_prefix).parent.mkdir(parents=True, exist_ok=True)
    with launch.launch_chromium() as browser:
        for view in views or ["light"]:
            if view == "all":
                png = _build_contact_sheet(
                    [capture_widget(browser, widget, name) for name in [*VIEWPORT_SIZES, "figure"]]
                )
            else:
                png = capture_widget(browser, widget, view)
            Path(f"{output_prefix}-{view}.png").write_bytes(png)
            print(f"{output_prefix}-{view}.png")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
