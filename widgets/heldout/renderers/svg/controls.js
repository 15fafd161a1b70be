// The controls under the picture. They show what was asked for, even before Python answers.
import { clamp, h } from "./dom.js";
import { NEEDS_PYTHON } from "./handles.js";
import { nearestStop } from "./store.js";

/** @typedef {import("./view.js").View} View */

const PLAY_MS = 9000; // a whole run, within the limits of one step
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** @param {any} control @param {View} view */
function togglePlay(control, view) {
  const { store } = view;
  const stop = () => {
    clearInterval(view.playing?.timer);
    view.playing = null;
    view.render();
  };
  if (view.playing) return stop();
  const step = (restart = false) => {
    const now = store.frame?.scene.controls.find((/** @type {any} */ c) => c.name === control.name && c.play);
    if (!now || !view.visible || store.stale) return stop();
    const stops = store.reachable(now).map((i) => now.stops[i]);
    const next = nearestStop(stops, store.state[now.name]) + 1;
    if (next === stops.length && !restart) return stop();
    store.change({ [now.name]: stops[next % stops.length] });
  };
  const pace = Math.max(60, Math.min(1100, PLAY_MS / control.stops.length));
  view.playing = { name: control.name, timer: setInterval(() => step(), pace) };
  step(true);
}

/** @param {any} control @param {View} view */
function slider(control, view) {
  const { store } = view;
  const { stops } = control;
  const here = nearestStop(stops, store.state[control.name]);
  // A saved page has only some of the stops. They keep their places, and the thumb skips the rest.
  const open = store.reachable(control);
  const go = (/** @type {number} */ i) => store.change({ [control.name]: stops[open[i]] });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const way = STEPS[event.key];
    if (!way || open.length === stops.length) return;
    event.preventDefault();
    go(clamp(nearestStop(open, here) + way, 0, open.length - 1));
  };
  const disabled = open.length < 2;
  const playing = view.playing?.name === control.name;
  const play = { type: "button", class: "ho-play", disabled, "aria-pressed": `${playing}`, "aria-label": `Play: ${control.label}` };
  return field(control, disabled && store.offline, h("b", {}, control.text), [
    control.play && h("button", { ...play, onclick: () => togglePlay(control, view) }),
    h("input", {
      key: "range",
      type: "range",
      min: 0,
      max: Math.max(stops.length - 1, 0),
      value: here,
      disabled,
      style: `--ho-filled:${(100 * here) / Math.max(stops.length - 1, 1)}%`,
      "aria-label": control.label,
      "aria-valuetext": control.text,
      oninput: (/** @type {any} */ event) => go(nearestStop(open, Number(event.target.value))),
      onkeydown,
    }),
  ]);
}

/** @param {any} control @param {View} view */
function options(control, { store, id }) {
  const { name, stops, texts, label } = control;
  const open = store.reachable(control);
  const here = stops.indexOf(store.state[name]);
  const choose = (/** @type {number} */ i) => store.change({ [name]: stops[i] });
  const off = store.offline && open.length < 2;
  if (texts.join("").length + 3 * texts.length > 46) {
    const props = { "aria-label": label, value: here, disabled: off, onchange: (/** @type {any} */ event) => choose(event.target.value) };
    const option = (/** @type {string} */ text, /** @type {number} */ i) => h("option", { value: i, disabled: !open.includes(i) }, text);
    return field(control, off, "", h("select", props, texts.map(option)));
  }
  const radio = (/** @type {string} */ text, /** @type {number} */ i) =>
    h("label", { title: !off && !open.includes(i) && NEEDS_PYTHON }, h("input", { type: "radio", name: id + name, checked: i === here, disabled: !open.includes(i), onchange: () => choose(i) }), h("span", {}, text));
  return field(control, off, "", h("div", { class: "ho-segments", role: "radiogroup", "aria-label": label }, texts.map(radio)));
}

/** @param {any} control @param {View} view */
function toggle({ name, label }, { store }) {
  const sets = { [name]: !store.state[name] };
  const disabled = !store.reaches(sets);
  const box = h("input", { type: "checkbox", role: "switch", checked: store.state[name], disabled, onchange: () => store.change(sets) });
  return field({ label: "" }, disabled, "", h("label", { class: "ho-switch" }, box, label));
}

/** @param {any} control @param {View} view */
function entry(control, view) {
  const { store } = view;
  const value = store.state[control.name];
  const onchange = (/** @type {any} */ event) => {
    const text = event.target.value;
    const typed = Number(text.replace("−", "-").replace(/^(-?0),(?=\d+$)/, "$1."));
    view.typing = "";
    // Text that is no number goes to Python as it is, which says what is wrong.
    store.change({ [control.name]: typeof value === "number" && text.trim() && Number.isFinite(typed) ? typed : text });
    view.render();
  };
  const props = {
    type: "text",
    size: control.size,
    spellcheck: "false",
    value: view.typing === control.name ? undefined : value,
    disabled: store.offline,
    "aria-label": control.label,
    oninput: () => (view.typing = control.name),
    onblur: () => (view.typing = ""),
    onchange,
  };
  return field(control, store.offline, "", h("input", props));
}

/** @param {any} control @param {View} view */
function button({ label, sets, primary }, { store }) {
  const off = !store.reaches(sets);
  const idle = off || !Object.keys(sets).length;
  const props = { type: "button", class: primary && "ho-primary", "aria-disabled": idle && "true", onclick: () => idle || store.change(sets) };
  return field({ label: "" }, off, "", h("button", props, label));
}

/** @param {{label: string}} control @param {boolean} off @param {any} value @param {any} body */
function field({ label }, off, value, body) {
  return { off, children: [label && h("div", { class: "ho-caption" }, h("span", {}, label), value), h("div", { key: "input", class: "ho-input" }, body)] };
}

/** @type {Record<string, (control: any, view: View) => {off: boolean, children: any[]}>} */
const CONTROLS = { Slider: slider, Options: options, Toggle: toggle, Entry: entry, Button: button };

/** @param {any} control @param {View} view */
export function paintControl(control, view) {
  const { off, children } = CONTROLS[control.type](control, view);
  const props = {
    key: control.type + control.name,
    class: `ho-control ho-control-${control.type.toLowerCase()}${off ? " ho-off" : ""}`,
    title: off && NEEDS_PYTHON,
    "data-name": control.name,
    "data-ahead": control.stops && control.name,
  };
  return h("div", props, children);
}
