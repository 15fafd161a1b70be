// Words in a panel: measured without layout, kept inside the picture and clear of each other.
import { clamp, h, item, tenths, times } from "./dom.js";
import { look, UNIT } from "./marks.js";

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();

/** The width of a text in pixels. @param {string} text @param {number} size @param {string} font */
export function measure(text, size, font, bold = false) {
  // Figures are tabular, so all are as wide as 0.
  const shape = text.replace(/\d/g, "0");
  const key = `${bold}${font}${shape}`;
  if (!widths.has(key)) {
    if (widths.size > 5000) widths.clear();
    ruler.font = `${bold ? 600 : 400} 14px ${font}`;
    widths.set(key, ruler.measureText(shape).width / 14);
  }
  return size * (widths.get(key) ?? 0);
}

/** Cut a text to a width. @param {string} text @param {number} room @param {number} width */
export function shorten(text, room, width) {
  if (width <= room) return text;
  return `${[...text].slice(0, Math.max(1, Math.floor((text.length * room) / width) - 2)).join("")}…`;
}

const ANCHORS = { start: 0, middle: 0.5, end: 1 };
const NUDGES = times(25, (i) => Math.ceil(i / 2) * (i % 2 ? -0.4 : 0.4));

/** @typedef {{left: number, right: number, y: number, size: number}} Taken */

/** The room that a level rule, a knob or a level handle's pill takes. @param {any} mark @param {import("./marks.js").Box} box @returns {Taken[]} */
function takenBy(mark, box) {
  if (mark.type === "Segments" && mark.x0 === 0 && mark.x1 === UNIT && mark.y0 === mark.y1 && mark.count === 1) {
    return [{ left: box.left + 3, right: box.left + box.width - 3, y: box.y(item(mark.y0, 0)), size: 0 }];
  }
  if (!["Handle", "Grips"].includes(mark.type) || mark.quiet || mark.y === null || (mark.type === "Grips" && !mark.live)) return [];
  if (mark.x === null) {
    const right = box.left + box.width;
    return [{ left: right - measure(mark.text, 0.88 * box.em, box.font, true) - 2.4 * box.em, right, y: box.y(mark.y), size: 1.5 * box.em }];
  }
  return times(mark.x.length ?? mark.y.length ?? 1, (i) => {
    const x = box.x(item(mark.x, i));
    return { left: x - 0.4 * box.em, right: x + 0.4 * box.em, y: box.y(item(mark.y, i)), size: 0.8 * box.em };
  });
}

/** The room that the words on some painted axes take. @param {any} axes @param {string} font @returns {Taken[]} */
function takenByAxes(axes, font) {
  const size = axes.props["font-size"];
  return axes.children.filter((/** @type {any} */ node) => node.tag === "text").map((/** @type {any} */ { props, children }) => {
    const width = measure(children.join(""), size, font);
    const left = props.x - width * ANCHORS[/** @type {keyof ANCHORS} */ (props["text-anchor"])];
    return { left, right: left + width, y: props.y - 0.35 * size, size: 0.7 * size };
  });
}

/**
 * A panel's labels, and the room that they take.
 * @param {any[]} marks All of the panel's. @param {any} axes @param {import("./marks.js").Box} box
 */
export function paintLabels(marks, axes, box) {
  const placed = [...takenByAxes(axes, box.font), ...marks.flatMap((mark) => takenBy(mark, box))];
  const others = placed.length;
  const place = (/** @type {any} */ mark, /** @type {number} */ i) => {
    const size = mark.size * box.em;
    const full = `${item(mark.text, i)}`;
    const fullWidth = measure(full, size, box.font, mark.bold);
    const width = Math.min(fullWidth, box.outerWidth);
    const before = width * ANCHORS[/** @type {keyof ANCHORS} */ (mark.anchor)];
    const left = clamp(box.x(item(mark.x, i)) + mark.dx * box.em - before, 0, box.outerWidth - width);
    const wanted = clamp(box.y(item(mark.y, i)) - mark.dy * box.em, 0.6 * size, box.outerHeight - 0.6 * size);
    const floor = Math.max(wanted, box.top + box.height - 0.5 * size);
    const ceiling = box.pill ? Math.min(wanted, box.top + 0.2 * size) : 0.6 * size;
    const free = (/** @type {number} */ y) =>
      placed.every((o) => o.right + 2 < left || o.left - 2 > left + width || Math.abs(o.y - y) >= 0.56 * (size + o.size));
    const between = (/** @type {number} */ top, /** @type {number} */ foot) =>
      NUDGES.map((nudge) => wanted + nudge * size).find((y) => y >= top && y <= foot && free(y));
    // The margins are a last resort.
    const y = mark.dodge ? (between(ceiling, floor) ?? between(0.6 * size, box.outerHeight - 0.6 * size) ?? wanted) : wanted;
    if (full) placed.push({ left, right: left + width, y, size });
    const props = {
      ...look(mark, i, "label"),
      x: tenths(left + before),
      y: tenths(y + 0.35 * size),
      "text-anchor": mark.anchor,
      "font-size": tenths(size),
      "font-weight": mark.bold && 600,
    };
    return h("text", props, shorten(full, width, fullWidth));
  };
  const fixedFirst = marks.filter((mark) => mark.type === "Labels").sort((a, b) => a.dodge - b.dodge);
  const texts = fixedFirst.flatMap((mark) => times(mark.count, (i) => place(mark, i)));
  return { node: h("g", { key: "labels" }, texts), taken: placed.slice(others) };
}
