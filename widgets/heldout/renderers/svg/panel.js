// A panel: its margins, axes, marks and handles.
import { clamp, h, tenths } from "./dom.js";
import { GRABBABLE, handleDrag, paintRule, pointerPlace } from "./handles.js";
import { measure, paintLabels, shorten } from "./labels.js";
import { paintMark, UNIT } from "./marks.js";
import { pileUp } from "./piles.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {import("./view.js").View} View */

const TICK = 0.8; // type size, in em

/** @param {any} panel @param {number[]} size @param {View} view @returns {Box} */
function measureBox(panel, [outerWidth, outerHeight], { em, font }) {
  const widest = (/** @type {string[]} */ texts) => Math.max(0, ...texts.map((t) => measure(t, TICK * em, font)));
  const pill = panel.marks.some((/** @type {any} */ m) => m.type === "Handle" && m.y === null);
  const ticks = panel.y.texts.length ? Math.max(widest(panel.y.texts), 1.6 * em) + 0.6 * em : 0.6 * em;
  let left = Math.ceil(Math.min(ticks, 0.42 * outerWidth));
  let top = Math.round(em * (0.6 + (panel.y.label ? 1.3 : 0) + (pill ? 1.5 : 0)));
  const bottom = em * (0.5 + (panel.x.texts.length ? 1.1 : 0) + (panel.x.label ? 1.3 : 0));
  let width = Math.max(1, Math.floor(outerWidth - left - em * Math.max(panel.right, 0.7)));
  let height = Math.max(1, Math.floor(outerHeight - top - bottom));
  if (panel.aspect) {
    const fitted = Math.floor(Math.min(width, height * panel.aspect));
    left += Math.round((width - fitted) / 2);
    top += Math.round((height - fitted / panel.aspect) / 2);
    [width, height] = [fitted, Math.floor(fitted / panel.aspect)];
  }
  const x = (/** @type {number} */ place) => tenths(left + (place * width) / UNIT);
  const y = (/** @type {number} */ place) => tenths(top + height - (place * height) / UNIT);
  return { left, top, width, height, outerWidth, outerHeight, em, zoom: em / 14, font, pill, x, y };
}

/**
 * The positions of the ticks whose labels have room: every one, every second, and so on.
 * @param {number[]} centres
 * @param {number[]} sizes
 */
function thinned(centres, sizes) {
  for (let stride = 1; ; stride++) {
    const kept = [...centres.keys()].filter((i) => i % stride === 0);
    const clear = (/** @type {number} */ i) => !i || Math.abs(centres[i] - centres[i - stride]) >= (sizes[i] + sizes[i - stride]) / 2;
    if (kept.every(clear)) return kept;
  }
}

/** @param {any} panel @param {Box} box */
function paintAxes({ x, y }, box) {
  const size = TICK * box.em;
  const width = (/** @type {string} */ text) => measure(text, size, box.font);
  const bottom = box.top + box.height;
  /** @type {(words: string, x: number, y: number, anchor: string, room?: number) => any} */
  const text = (words, x, y, anchor, room = box.outerWidth) =>
    h("text", { x: tenths(x), y: tenths(y), "text-anchor": anchor }, shorten(words, room, width(words)));
  const centred = (/** @type {string} */ words, /** @type {number} */ x, /** @type {number} */ y) => {
    const half = Math.min(width(words), box.outerWidth) / 2;
    return text(words, clamp(x, half, box.outerWidth - half), y, "middle");
  };
  const [xs, ys] = [x.at.map(box.x), y.at.map(box.y)];
  const grid = [
    ...(x.grid ? xs.map((/** @type {number} */ at) => `M${at},${box.top}v${box.height}`) : []),
    ...(y.grid ? ys.map((/** @type {number} */ at) => `M${box.left},${at}h${box.width}`) : []),
  ];
  const labelAt = Math.max(0, box.left - Math.max(1.6 * box.em, ...y.texts.map(width)) - 0.6 * box.em);
  return h(
    "g",
    { key: "axes", class: "ho-axes", "font-size": tenths(size) },
    h("path", { d: grid.join("") }),
    thinned(xs, x.texts.map((/** @type {string} */ t) => width(t) + 0.5 * size)).map((i) => centred(x.texts[i], xs[i], bottom + 1.25 * box.em)),
    thinned(ys, ys.map(() => 1.1 * size)).map((i) => text(y.texts[i], box.left - 0.5 * box.em, ys[i] + 0.35 * size, "end", box.left - 0.5 * box.em)),
    x.label && centred(x.label, box.left + box.width / 2, bottom + (xs.length ? 2.55 : 1.4) * box.em),
    y.label && text(y.label, Math.min(labelAt, Math.max(0, box.outerWidth - width(y.label))), box.top - (box.pill ? 2.5 : 1) * box.em, "start"),
  );
}

/** @param {any} panel @param {View} view */
export function paintPanel(panel, view) {
  const props = {
    key: panel.name,
    class: "ho-plot",
    // A picture of fixed shape needs less height on a narrow page.
    style: `--ho-height:${panel.aspect ? `min(${panel.height}em, 100cqw / ${panel.aspect} + 2.5em)` : `${panel.height}em`}`,
    "data-name": panel.name,
    mount: (/** @type {Element} */ element) => view.resizes.observe(element),
  };
  const size = view.sizes.get(panel.name);
  if (!size) return h("div", props);
  const box = measureBox(panel, size, view);
  const place = [box.left, box.top, box.width, box.height, box.em].join();
  const drawn = panel.marks.filter((/** @type {any} */ m) => !(m.type in GRABBABLE) && m.type !== "Labels");
  const piles = pileUp(drawn, box);
  let grips = 0;
  const grabbable = panel.marks
    .filter((/** @type {any} */ m) => m.type in GRABBABLE)
    .map((/** @type {any} */ m) => (m.type === "Grips" ? { ...m, order: grips++ } : m));
  const axes = view.remember(panel.x, [place, panel.y], () => paintAxes(panel, box));
  const labels = paintLabels(panel.marks, axes, box);
  const picture = h(
    "svg",
    // A resized picture is made anew, so that nothing glides.
    { key: size.join(), width: size[0], height: size[1], role: "img", "aria-label": panel.alt },
    axes,
    drawn.map((/** @type {any} */ mark) => view.remember(mark, [place, piles.get(mark)?.packing], () => paintMark({ ...mark, ...piles.get(mark) }, box))),
    h("g", { key: "rules" }, grabbable.map((/** @type {any} */ mark) => paintRule(mark, labels.taken, box))),
    labels.node,
  );
  const overlay = grabbable.flatMap((/** @type {any} */ mark) => GRABBABLE[mark.type](mark, box, view, panel.name));
  return h("div", { ...props, ...surface(panel, grabbable, box, view) }, picture, overlay);
}

/**
 * What the panel's background does: a click, or a drag of its only handle.
 * @param {any} panel @param {any[]} grabbable @param {Box} box @param {View} view
 */
function surface(panel, grabbable, box, view) {
  const none = { onpointerdown: null, onpointermove: null, onpointerup: null, onpointerenter: null, onclick: null };
  const live = grabbable.filter((mark) => mark.live);
  if (panel.on_click && view.store.offline) return { ...none, "data-surface": "off" };
  if (panel.on_click) {
    const onclick = (/** @type {any} */ event) => {
      const at = pointerPlace(event, box).map((p) => p / UNIT);
      const within = at.every((p) => p >= 0 && p <= 1);
      if (within && !event.target.closest(".ho-handle, .ho-hotspot")) view.store.act({ panel: panel.name, at });
    };
    return { ...none, onclick, "data-surface": "click" };
  }
  if (live.length !== 1 || live[0].type !== "Handle") return none;
  const onpointerenter = () => view.store.hover(live[0].name);
  return { ...none, ...handleDrag(live[0], box, view), onpointerenter, "data-surface": live[0].at_x ? "across" : "up" };
}
