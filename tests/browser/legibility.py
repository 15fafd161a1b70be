"""Find text in a rendered widget that overlaps other text, is truncated or is out of bounds."""

FIND_TEXT_ERRORS_SCRIPT = """root => {
  const bounds = root.getBoundingClientRect();
  const labels = [...root.querySelectorAll("svg text, .ho-pill")]
    .filter((element) => element.textContent.trim())
    .map((element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      // A text element's bounding box is taller than its glyphs.
      const inset = element.matches("text") ? 0.17 * (bottom - top) : 0;
      const text = element.textContent;
      return { text, left, right, top: top + inset, bottom: bottom - inset };
    });
  const overlaps = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const overflows = (element) => element.scrollWidth > element.clientWidth + 1;
  const boxes = root.querySelectorAll(".ho-caption span, .ho-tile, .ho-block-grid");
  return [
    ...labels.flatMap((a, i) =>
      labels.slice(0, i).filter((b) => overlaps(a, b)).map((b) => `${a.text} OVERLAPS ${b.text}`)),
    ...labels.filter((a) => a.text.endsWith("…")).map((a) => `TRUNCATED ${a.text}`),
    ...labels
      .filter((a) => a.left < bounds.left - 1 || a.right > bounds.right + 1)
      .map((a) => `OUT OF BOUNDS ${a.text}`),
    ...[...boxes].filter(overflows).map((element) => `TRUNCATED ${element.textContent}`),
    ...(root.scrollHeight > root.clientHeight + 2 ? ["TOO TALL"] : []),
  ];
}"""


def find_text_errors(page):
    """Return one message for each text layout error in the page's visible widgets."""
    widgets = page.locator(".ho:not(.ho-exercise):visible").all()
    return [error for widget in widgets for error in widget.evaluate(FIND_TEXT_ERRORS_SCRIPT)]
