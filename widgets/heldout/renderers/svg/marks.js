// Each kind of mark as SVG. Coordinates arrive as ten-thousandths of the panel.
import { h, item, tenths, times } from "./dom.js";

/**
 * Where a panel's scales lie in its picture, in pixels; `zoom` is the type size over 14 px.
 * @typedef {{left: number, top: number, width: number, height: number, outerWidth: number,
 *   outerHeight: number, em: number, zoom: number, font: string, pill: boolean,
 *   x(place: number): number, y(place: number): number}} Box
 */

export const UNIT = 10000;
const STYLES = ["role", "alpha", "hollow", "tags", "width", "dash", "size"];

/** @param {any} mark @param {number} i @param {string} kind */
export function look(mark, i, kind) {
  const alpha = item(mark.alpha, i);
  const hollow = item(mark.hollow, i) ? " ho-hollow" : "";
  return {
    class: `ho-${kind} ho-r-${item(mark.role, i)}${hollow}`,
    opacity: alpha < 1 && Math.round(alpha * 100) / 100,
    "data-tags": item(mark.tags, i) || null,
  };
}

/** @param {any} mark @param {number} i @param {Box} box */
function stroke(mark, i, box) {
  const width = tenths(item(mark.width, i) * box.zoom);
  const dashes = item(mark.dash, i) && `${2 * width + 1} ${2 * width + 2}`;
  return { ...look(mark, i, "stroke"), "stroke-width": width, "stroke-dasharray": dashes };
}

/**
 * Draw items that look alike as one path.
 * @param {any} mark
 * @param {(i: number) => Record<string, any>} propsOf
 * @param {(i: number) => string} outline
 */
function batched(mark, propsOf, outline) {
  const varied = STYLES.map((name) => mark[name]).filter(Array.isArray);
  const paths = new Map();
  let path;
  for (let i = 0; i < mark.count; i++) {
    if (!path || varied.some((field) => field[i] !== field[i - 1])) {
      const props = propsOf(i);
      const key = Object.values(props).join();
      if (!paths.has(key)) paths.set(key, { ...props, key, d: "" });
      path = paths.get(key);
    }
    path.d += outline(i);
  }
  return [...paths.values()].map((props) => h("path", props));
}

/** @type {(place: number) => boolean} */
const inside = (place) => place >= -10 && place <= UNIT + 10;

/** A point's outline, relative to its centre. @param {string} shape @param {number} r */
function symbol(shape, r) {
  // @ts-ignore Python declares SHAPES.
  const corners = /** @type {number[][] | null} */ (SHAPES[shape]);
  if (!corners) return `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0z`;
  const steps = corners.map(([x, y], i) => {
    const [fromX, fromY] = corners[i - 1] ?? [0, 0];
    return `${((x - fromX) * r).toFixed(2)},${((fromY - y) * r).toFixed(2)}`;
  });
  return `m${steps.join(" ")}z`;
}

/** @param {any} mark @param {Box} box */
function points(mark, box) {
  const [wide, tall] = mark.fit ? [mark.fit[0] * box.width, mark.fit[1] * box.height] : [1e3, 1e3];
  const room = 0.44 * Math.min(tall, ...(mark.staggered ? [2 * wide, Math.hypot(wide, tall / 2)] : [wide]));
  const radius = (/** @type {number} */ i) => Math.min(item(mark.size, i) * box.zoom, room);
  // A small ring is drawn finely, so that it keeps its hole.
  const ring = (/** @type {number} */ i) => (item(mark.hollow, i) ? tenths(Math.min(1.4 * box.zoom, 0.38 * radius(i))) : 0);
  // Specks come in crowds, whose outlines would be unseen and slow to paint.
  const outline = (/** @type {number} */ i) => ring(i) || (item(mark.size, i) > 1.5 ? 1.2 : 0);
  const dress = (/** @type {number} */ i) => ({ ...look(mark, i, "point"), "stroke-width": outline(i) });
  const symbols = new Map();
  const shape = (/** @type {number} */ i) => {
    const r = tenths(Math.max(0.6, radius(i) - ring(i) / 2));
    const key = item(mark.shape, i) + r;
    if (!symbols.has(key)) symbols.set(key, symbol(item(mark.shape, i), r));
    return symbols.get(key);
  };
  const shown = (/** @type {number} */ i) => inside(item(mark.x, i)) && inside(item(mark.y, i));
  const [x, y] = [(/** @type {number} */ i) => box.x(item(mark.x, i)), (/** @type {number} */ i) => box.y(item(mark.y, i))];
  if (!mark.glide) return batched(mark, dress, (i) => (shown(i) ? `M${x(i)},${y(i)}${shape(i)}` : ""));
  return times(mark.count, (i) =>
    h("path", {
      ...dress(i),
      d: shown(i) && `M0,0${shape(i)}`,
      style: `transform:translate(${x(i)}px,${y(i)}px)`,
    }),
  );
}

/** @param {any} mark @param {number} i @param {Box} box */
function polyline(mark, i, box) {
  const [xs, ys] = [mark.x, mark.y].map((field) => (Array.isArray(field[0]) ? field[i] : field));
  let d = "";
  for (let j = 0; j < xs.length; j++) d += `${j ? "L" : "M"}${box.x(xs[j])},${box.y(ys[j])}`;
  return d;
}

/** @param {any} mark @param {Box} box */
function rects(mark, box) {
  const geometry = (/** @type {number} */ i) => {
    const [x0, far] = [box.x(item(mark.x0, i)), box.x(item(mark.x1, i))];
    const [y0, y1] = [box.y(item(mark.y0, i)), box.y(item(mark.y1, i))];
    const x1 = mark.square ? x0 + Math.sign(far - x0) * Math.abs(y1 - y0) : far;
    return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)].map(tenths);
  };
  if (!mark.glide && !mark.radius) {
    return batched(mark, (i) => look(mark, i, "fill"), (i) => {
      const [x, y, width, height] = geometry(i);
      return width && height ? `M${x},${y}h${width}v${height}h${-width}z` : "";
    });
  }
  return times(mark.count, (i) => {
    const [x, y, width, height] = geometry(i);
    return h("rect", { ...look(mark, i, "fill"), x, y, width, height, rx: mark.radius * box.zoom });
  });
}

/** @param {any} mark @param {Box} box */
function segments(mark, box) {
  return batched(mark, (i) => stroke(mark, i, box), (i) => {
    const [x0, x1] = [box.x(item(mark.x0, i)), box.x(item(mark.x1, i))];
    const [y0, y1] = [box.y(item(mark.y0, i)), box.y(item(mark.y1, i))];
    const shaft = `M${x0},${y0}L${x1},${y1}`;
    if (!mark.arrow) return shaft;
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const size = Math.min((4 + 1.5 * item(mark.width, i)) * box.zoom, Math.hypot(x1 - x0, y1 - y0) / 2);
    const [a, b] = [angle - 0.55, angle + 0.55].map(
      (turn) => `${tenths(x1 - size * Math.cos(turn))},${tenths(y1 - size * Math.sin(turn))}`,
    );
    return `${shaft}M${a}L${x1},${y1}L${b}`;
  });
}

/** @type {Record<string, (mark: any, box: Box) => import("./dom.js").VNode[]>} */
const PAINTERS = {
  Points: points,
  Rects: rects,
  Segments: segments,
  // Lines stay apart, so that faint ones add up where they crowd.
  Line: (mark, box) => times(mark.count, (i) => h("path", { ...stroke(mark, i, box), d: polyline(mark, i, box) })),
  Area: (mark, box) => batched(mark, (i) => look(mark, i, "fill"), (i) => `${polyline(mark, i, box)}z`),
};

/** @param {any} mark @param {Box} box */
export function paintMark(mark, box) {
  const shapes = PAINTERS[mark.type](mark, box);
  const props = { key: mark.key || undefined, class: mark.glide && "ho-glide" };
  if (mark.type === "Points") return h("g", props, shapes);
  const patterns = (mark.hatch ? shapes : []).map((shape) => {
    const id = `ho-hatch-${Math.random().toString(36).slice(2)}`;
    shape.props.style = `fill:url(#${id})`;
    const tile = { width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
    return h("pattern", { id, ...tile }, h("rect", { class: shape.props.class, width: 2, height: 6 }));
  });
  // An inner picture clips to the scales, with room for the width of a stroke along the edge.
  const bleed = "width" in mark ? 2 : 0.8;
  const [x, y, width, height] = [box.left - bleed, box.top - bleed, box.width + 2 * bleed, box.height + 2 * bleed];
  return h("svg", { ...props, x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, patterns, shapes);
}
