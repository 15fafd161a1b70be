// What can be grabbed in a panel, by pointer or by keys. These are HTML, laid over the picture.
import { clamp, h, item, times } from "./dom.js";
import { measure } from "./labels.js";
import { UNIT } from "./marks.js";
import { nearestStop } from "./store.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {import("./labels.js").Taken} Taken */
/** @typedef {import("./view.js").View} View */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
export const NEEDS_PYTHON = "This needs Python: open the page with “heldout serve”, or in JupyterLab.";

/** @param {Event} event */
function consume(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** The pointer's place in the panel, also under a slide's scaling. @param {any} event @param {Box} box */
export function pointerPlace(event, box) {
  const bounds = event.currentTarget.closest(".ho-plot").getBoundingClientRect();
  const x = ((event.clientX - bounds.left) * box.outerWidth) / bounds.width;
  const y = ((event.clientY - bounds.top) * box.outerHeight) / bounds.height;
  return [(UNIT * (x - box.left)) / box.width, UNIT * (1 - (y - box.top) / box.height)];
}

/**
 * Listeners that follow a drag, from the place of `origin` if the pointer takes hold off centre.
 * @param {Box} box
 * @param {(place: number[]) => void} move
 * @param {(number | null)[]} [origin]
 */
function dragging(box, move, origin) {
  return {
    onpointerdown(/** @type {any} */ event) {
      if (event.button) return;
      consume(event);
      const target = event.currentTarget;
      const place = pointerPlace(event, box);
      target.setPointerCapture(event.pointerId);
      target.slip = place.map((at, i) => (origin?.[i] ?? at) - at);
      (origin ? target : target.querySelector("[role=slider]"))?.focus({ preventScroll: true, focusVisible: false });
      // A finger on the panel may only mean to scroll.
      if (!origin && event.pointerType !== "touch") move(place);
    },
    onpointermove(/** @type {any} */ event) {
      const target = event.currentTarget;
      if (target.hasPointerCapture(event.pointerId)) move(pointerPlace(event, box).map((at, i) => at + target.slip[i]));
    },
    onpointerup(/** @type {any} */ event) {
      const tapped = !origin && event.pointerType === "touch" && event.currentTarget.hasPointerCapture(event.pointerId);
      if (tapped) move(pointerPlace(event, box));
    },
  };
}

/** Listeners that drag a handle to the nearest stop. @param {any} handle @param {Box} box @param {View} view */
export function handleDrag(handle, box, { store }, held = false) {
  const move = (/** @type {number[]} */ [x, y]) => {
    let [best, least] = [-1, Infinity];
    for (const i of store.reachable(handle)) {
      const dx = handle.at_x ? (handle.at_x[i] - x) * box.width : 0;
      const dy = handle.at_y ? (handle.at_y[i] - y) * box.height : 0;
      if (Math.hypot(dx, dy) < least) [best, least] = [i, Math.hypot(dx, dy)];
    }
    if (best >= 0) store.change({ [handle.name]: handle.stops[best] });
  };
  return dragging(box, move, held ? [handle.x, handle.y] : undefined);
}

/** @param {KeyboardEvent} event @param {any} handle @param {View} view */
function stepHandle(event, handle, { store }) {
  const arrow = ARROWS[event.key];
  if (!arrow && event.key !== "Home" && event.key !== "End") return;
  consume(event);
  const open = store.reachable(handle);
  const stops = open.map((i) => handle.stops[i]);
  const value = store.state[handle.name];
  const here = nearestStop(stops, value);
  let to = event.key === "Home" ? 0 : stops.length - 1;
  if (arrow) {
    // An arrow moves the handle its own way, even where that lowers the value.
    const places = arrow[0] ? (handle.at_x ?? handle.at_y) : (handle.at_y ?? handle.at_x);
    const way = (arrow[0] + arrow[1]) * (places.at(-1) < places[0] ? -1 : 1);
    const between = (stops[here] - value) * (stops.at(-1) - stops[0]) * way > 0;
    to = clamp(here + way * ((event.shiftKey ? 10 : 1) - Number(between)), 0, stops.length - 1);
  }
  if (stops.length) store.change({ [handle.name]: stops[to] });
}

/** @type {(x: number, y: number) => string} */
const at = (x, y) => `transform:translate(${x}px,${y}px)`;

/** A line up the panel, with a gap for each label in its way. @param {number} x @param {Taken[]} labels @param {Box} box */
function upright(x, labels, box) {
  let [d, from] = ["", box.top - 0.4 * box.em];
  const foot = box.top + box.height;
  for (const { y, size } of labels.filter(({ left, right }) => left < x && x < right).sort((a, b) => a.y - b.y)) {
    const to = Math.min(y - 0.7 * size, foot);
    if (to > from) d += `M${x},${from}V${to}`;
    from = Math.max(from, y + 0.7 * size);
  }
  return from < foot ? `${d}M${x},${from}V${foot}` : d;
}

/** A handle's line belongs to the picture, behind its labels. @param {any} mark @param {Taken[]} labels @param {Box} box */
export function paintRule({ type, x, y, role }, labels, box) {
  if (type !== "Handle" || (x !== null && y !== null)) return null;
  const d = y === null ? upright(box.x(clamp(x, 0, UNIT)), labels, box) : `M${box.left},${box.y(clamp(y, 0, UNIT))}h${box.width}`;
  return h("path", { class: `ho-stroke ho-r-${role}`, "stroke-width": 2, d });
}

/** @param {any} handle @param {Box} box @param {View} view */
function paintHandle(handle, box, view) {
  const { store } = view;
  const live = handle.live && store.reachable(handle).length > 1;
  const kind = handle.y === null ? "upright" : handle.x === null ? "level" : "knob";
  const x = handle.x === null ? box.left : box.x(clamp(handle.x, 0, UNIT));
  const y = handle.y === null ? box.top : box.y(clamp(handle.y, 0, UNIT));
  const length = { upright: `height:${box.height}px`, level: `width:${box.width}px`, knob: "" }[kind];
  const half = measure(handle.text, 0.88 * box.em, box.font, true) / 2 + (live ? 1.45 : 0.7) * box.em;
  const shift = kind === "upright" ? Math.round(clamp(x, half, box.outerWidth - half) - x) : 0;
  const props = live && {
    role: "slider",
    tabindex: 0,
    "aria-label": handle.label,
    "aria-orientation": kind === "level" && "vertical",
    "aria-valuemin": 0,
    "aria-valuemax": handle.stops.length - 1,
    "aria-valuenow": nearestStop(handle.stops, store.frame?.state[handle.name]),
    "aria-valuetext": handle.text,
    onkeydown: (/** @type {KeyboardEvent} */ event) => stepHandle(event, handle, view),
    onfocus: () => store.hover(handle.name),
    onpointerenter: () => store.hover(handle.name),
    ...handleDrag(handle, box, view, true),
  };
  return h(
    "div",
    {
      key: handle.name + kind + live,
      class: `ho-handle ho-${kind} ho-r-${handle.role}`,
      style: `${at(x, y)};${length}`,
      "data-name": handle.name,
      title: handle.live && !live && store.offline && NEEDS_PYTHON,
      ...props,
    },
    kind !== "knob" && h("span", { class: "ho-pill", style: `margin-left:${shift}px` }, handle.text),
  );
}

/** @param {any} grips @param {Box} box @param {View} view @param {string} panel */
function paintGrips(grips, box, view, panel) {
  const count = Math.max(...[grips.x, grips.y].map((field) => field.length ?? 1));
  if (!grips.live || grips.x.length === 0) return [];
  const look = `ho-handle ho-knob ho-free ho-r-${grips.role}${grips.quiet ? " ho-quiet" : ""}`;
  const name = `${panel}/${grips.name}/${grips.order}`;
  const chosen = Math.min(view.chosenGrips.get(name) ?? 0, count - 1);
  return times(count, (i) => {
    // A held grip follows the pointer at once; the rest of the picture comes from Python.
    const held = view.held?.name === name && view.held.index === i;
    const place = held ? view.held.place : [item(grips.x, i), item(grips.y, i)].map((p) => clamp(p, 0, UNIT));
    const style = at(box.x(place[0]), box.y(place[1]));
    if (view.store.offline) return h("div", { key: name + i, class: look, style, title: NEEDS_PYTHON, "data-name": grips.name });
    const move = (/** @type {number[]} */ to) => {
      const next = to.map((p, axis) => (grips.along.includes("xy"[axis]) ? clamp(p, 0, UNIT) : place[axis]));
      view.held = { name, index: i, place: next };
      view.store.act({ drag: name, panel, mark: grips.order, index: i, at: next.map((p) => p / UNIT) });
    };
    const onkeydown = (/** @type {any} */ event) => {
      const arrow = ARROWS[event.key];
      const step = UNIT / (event.shiftKey ? 10 : 50);
      if (arrow) move(place.map((p, axis) => p + step * (grips.along === "xy" ? arrow[axis] : arrow[0] + arrow[1])));
      else if (event.key === " " || event.key === "Enter") {
        const all = event.currentTarget.parentNode.querySelectorAll(`[data-grips="${grips.order}"]`);
        all[(i + (event.shiftKey ? count - 1 : 1)) % count].focus();
      } else return;
      consume(event);
    };
    const [across, up] = place.map((/** @type {number} */ p) => Math.round(p / 100));
    return h("div", {
      key: name + i,
      class: look,
      style,
      role: "slider",
      tabindex: i === chosen ? 0 : -1,
      "data-name": grips.name,
      "data-grips": grips.order,
      "aria-label": item(grips.label, i) + (count > 1 ? ` (${i + 1} of ${count}; Enter picks the next)` : ""),
      "aria-valuenow": grips.along === "y" ? up : across,
      "aria-valuetext": `${across}% across, ${up}% up`,
      onkeydown,
      onfocus: () => view.chosenGrips.set(name, i),
      ...dragging(box, move, place),
    });
  });
}

/** @param {any} spot @param {Box} box @param {View} view @param {string} _panel */
function paintHotspot(spot, box, { store }, _panel) {
  if (!spot.live) return [];
  const off = !store.reaches(spot.sets);
  const [xs, ys] = [[spot.x0, spot.x1].map(box.x), [spot.y0, spot.y1].map(box.y)];
  const size = `width:${Math.abs(xs[1] - xs[0])}px;height:${Math.abs(ys[1] - ys[0])}px`;
  return h("button", {
    key: `spot${spot.x0},${spot.y0}`,
    type: "button",
    class: "ho-hotspot",
    style: `${at(Math.min(...xs), Math.min(...ys))};${size}`,
    "aria-label": spot.label,
    "data-name": spot.name,
    "aria-disabled": off && "true",
    title: off && NEEDS_PYTHON,
    onpointerdown: (/** @type {Event} */ event) => event.stopPropagation(),
    onclick: () => store.change(spot.sets),
  });
}

/** @type {Record<string, (mark: any, box: Box, view: View, panel: string) => any>} */
export const GRABBABLE = { Handle: paintHandle, Grips: paintGrips, Hotspot: paintHotspot };
