"""Take screenshots of a deck, a lecture or a dashboard, and report overflows and errors.

    python -m tests.browser.slides slides/03-generalisation.ipynb OUTDIR [--dark] [--only 4 7]
    python -m tests.browser.slides notebooks/03-generalisation.ipynb OUTDIR [--width 380]

A deck gives ``slide-NN.png``, with every fragment shown, and ``sheet-N.png`` with six slides each.
Any other page gives ``page-N.png``, each 1,800 pixels tall. The exit status is 1 on an error.
"""

import argparse
import sys
from pathlib import Path

from PIL import Image
from tests.browser import launch, legibility

SCREENSHOT_HEIGHT = 1800

IS_RENDERED_SCRIPT = """() => [...document.querySelectorAll(".ho:not(.ho-exercise)")]
  .filter((widget) => widget.checkVisibility())
  .every((widget) => widget.matches("[data-ready]:not([aria-busy=true]), :has(.ho-alert)"))"""

FIND_ERRORS_SCRIPT = """() => [...document.querySelectorAll(".fault, .banner, .ho-alert")]
  .filter((element) => element.checkVisibility())
  .map((element) => `${element.title || "error"}: ${element.textContent}`)"""

# Finds elements that overflow the slide's body, their column or their widget.
FIND_OVERFLOWS_SCRIPT = """() => {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const found = [];
  const check = (box, elements) => {
    const bounds = box.getBoundingClientRect();
    let worst = [3];
    for (const element of elements) {
      if (!element.checkVisibility() || element.closest("svg *, math *")) continue;
      const r = element.getBoundingClientRect();
      const wide = element.matches("pre") ? element.scrollWidth - element.clientWidth : 0;
      const sides = { top: bounds.top - r.top, bottom: r.bottom - bounds.bottom,
        left: bounds.left - r.left, right: Math.max(r.right - bounds.right, wide) };
      for (const [side, by] of Object.entries(sides))
        if (r.width && by > worst[0]) worst = [by, side, element.textContent];
    }
    const [by, side, text] = worst;
    const words = text?.trim().split(/\\s+/).slice(0, 8).join(" ");
    if (side) found.push(`overflows ${Math.round(by)} px at the ${side}: ${words}`);
  };
  check(sheet, sheet.children);
  for (const box of sheet.querySelectorAll(".body, .column"))
    check(box, box.querySelectorAll(":not(.ho *, .hb-screen *)"));
  for (const widget of sheet.querySelectorAll(".ho"))
    check(widget, widget.querySelectorAll(":scope > :not(.ho-progress), .ho-block, .ho-control"));
  for (const plot of sheet.querySelectorAll(".ho-rows"))
    if (plot.querySelector(".ho-plot") && plot.offsetHeight < 150)
      found.push("squeezes its widget");
  return [...new Set(found)];
}"""

GET_NAMES_SCRIPT = "controls => [...new Set(controls.map((control) => control.dataset.name))]"
COUNT_STEPS_SCRIPT = """control => control.matches("[role=slider], .ho-control-slider") ? 2
  : control.querySelectorAll("option, [type=radio], [type=checkbox], button").length"""
SET_CONTROL_SCRIPT = """(control, step) => {
  const field = control.querySelector("select, [type=range]");
  if (control.matches("[role=slider]"))
    control.dispatchEvent(new KeyboardEvent("keydown", { key: step ? "End" : "Home" }));
  else if (!field) control.querySelectorAll("input, button")[step].click();
  else {
    field.value = field.max ? step * field.max : step;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type));
  }
}"""


def open_page(page, url):
    """Open a course page, and wait until its cells have executed and its widgets have rendered."""
    page.goto(url)
    page.wait_for_selector("html:not([data-python=starting])")
    wait_until_rendered(page)


def wait_until_rendered(page):
    page.wait_for_function(IS_RENDERED_SCRIPT)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def find_slide_errors(page):
    wait_until_rendered(page)
    return (
        page.evaluate(FIND_ERRORS_SCRIPT)
        + page.evaluate(FIND_OVERFLOWS_SCRIPT)
        + legibility.find_text_errors(page)
    )


def find_interaction_errors(page):
    """Set each control on the slide to both extremes or to every option; return the errors."""
    errors, widget = [], page.locator(".present .ho:not(.ho-exercise)")
    controls = widget.locator("[data-name]:is(.ho-control, .ho-handle)")
    for name in controls.evaluate_all(GET_NAMES_SCRIPT):
        control = widget.locator(f"[data-name={name}]:is(.ho-control, .ho-handle)").first
        for step in range(control.evaluate(COUNT_STEPS_SCRIPT) if control.count() else 0):
            control.evaluate(SET_CONTROL_SCRIPT, step)
            errors += [f"{error} ({name}, step {step})" for error in find_slide_errors(page)]
    return errors


def iterate_slides(page, slide_numbers=()):
    """Show each slide of an open deck with all its fragments; yield its number and its errors."""
    for number in slide_numbers or range(1, page.evaluate("Reveal.getTotalSlides()") + 1):
        page.evaluate("(index) => Reveal.slide(index, 0, 999)", number - 1)
        yield number, find_slide_errors(page)


def capture_deck(page, output_directory, slide_numbers):
    errors, files = [], []
    for number, slide_errors in iterate_slides(page, slide_numbers):
        errors += [f"slide {number}: {error}" for error in slide_errors]
        files.append(output_directory / f"slide-{number:02}.png")
        page.screenshot(path=files[-1], animations="disabled")
    for start in range(0, len(files), 6):
        contact_sheet = Image.new("RGB", (2 * 870 + 6, 3 * 492 + 6), "grey")
        for index, file in enumerate(files[start : start + 6]):
            with Image.open(file) as slide:
                position = (6 + index % 2 * 870, 6 + index // 2 * 492)
                contact_sheet.paste(slide.resize((864, 486), Image.Resampling.LANCZOS), position)
        contact_sheet.save(output_directory / f"sheet-{start // 6 + 1}.png")
    return errors


def capture_page(page, output_directory):
    width, height = page.viewport_size["width"], page.evaluate("document.body.scrollHeight")
    page.add_style_tag(content=".ho svg { content-visibility: visible !important }")
    for top in range(0, height, SCREENSHOT_HEIGHT):
        clip = {"x": 0, "y": top, "width": width, "height": min(SCREENSHOT_HEIGHT, height - top)}
        page.screenshot(
            path=output_directory / f"page-{top // SCREENSHOT_HEIGHT + 1}.png",
            full_page=True,
            clip=clip,
        )
    errors = page.evaluate(FIND_ERRORS_SCRIPT)
    if page.evaluate("document.documentElement.scrollWidth") > width:
        errors.append("the page is wider than the viewport")
    return errors


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("notebook", type=Path)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--only", type=int, nargs="+", default=(), metavar="SLIDE")
    options = parser.parse_args()
    file = options.notebook.resolve(strict=True)
    course_roots = (path.parent for path in file.parents if path.name in {"notebooks", "slides"})
    root = next(course_roots, file.parent)
    options.output_directory.mkdir(parents=True, exist_ok=True)
    with launch.serve_course(root) as server, launch.launch_chromium() as browser:
        context = browser.new_context(
            viewport={"width": options.width, "height": 720},
            color_scheme="dark" if options.dark else "light",
            reduced_motion="reduce",
        )
        context.set_default_timeout(180_000)
        errors, page = launch.collect_errors(context), context.new_page()
        open_page(page, server.get_page_url(file.relative_to(root).as_posix()))
        if page.locator(".reveal").count():
            errors += capture_deck(page, options.output_directory, options.only)
        else:
            errors += capture_page(page, options.output_directory)
        print("\n".join([*errors, server.read_log()] if errors else ["No errors."]))
    print(f"The screenshots are in {options.output_directory}.")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
