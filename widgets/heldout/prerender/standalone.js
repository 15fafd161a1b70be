// Widgets on a page with no kernel. Each paints its first picture at once; the others are at the
// end of the page, and are unpacked when the widget comes into sight. See atlas.py for the terms.
import { NEEDS_PYTHON } from "../renderers/svg/handles.js";
import { keyOf, nearestStop, Store } from "../renderers/svg/store.js";
import { View } from "../renderers/svg/view.js";
import { unpack } from "../renderers/svg/wire.js";

/** @typedef {import("../renderers/svg/store.js").State} State */
/** @typedef {import("../renderers/svg/store.js").Frame & {track: any}} Saved */

const HINT_MS = 5000;

/** @param {string} text */
function decode(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

class SavedStore extends Store {
  /** @type {{frames: Map<string, Saved>, home: Saved} | null} */
  #atlas = null;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {State[]} What the person did before the pictures were unpacked. */
  #early = [];
  #name;
  slow = true;
  #opening;

  /** @param {DOMStringMap} data */
  constructor({ saved, moves = "", picture = "" }) {
    super({ get: () => decode(picture), on() {} });
    this.#name = saved;
    this.#opening = new Set(JSON.parse(moves).map((/** @type {State} */ changes) => JSON.stringify(changes)));
  }

  get busy() {
    return this.#early.length > 0;
  }

  ask() {
    const printing = document.documentElement.matches(".print-pdf");
    if (!printing && [...this.views].some((view) => view.visible && view.near)) requestAnimationFrame(() => setTimeout(() => this.#load()));
  }

  /** @param {State} changes */
  reaches(changes) {
    if (this.#atlas) return Boolean(this.#find(changes));
    return !Object.keys(changes).length || this.#opening.has(JSON.stringify(changes));
  }

  /** @param {State} changes */
  change(changes) {
    if (this.#atlas) {
      const frame = this.#find(changes);
      if (frame) Object.assign(this, { frame, state: frame.state, error: "" });
    } else if (!this.lost) {
      this.#early.push(changes);
      this.state = { ...this.state, ...changes };
      this.#load();
    }
    for (const view of this.views) view.render();
  }

  /** @param {State} state */
  async open(state) {
    await this.#load();
    const frame = this.#atlas?.frames.get(keyOf({ ...this.state, ...state }));
    if (frame) Object.assign(this, { frame, state: frame.state });
    else this.error = "The picture in this link needs Python, so here is the opening one.";
    for (const view of this.views) view.render();
  }

  /** @param {State} changes @returns {Saved | undefined} */
  #find(changes) {
    const here = /** @type {Saved} */ (this.frame);
    if (changes === this.home) return this.#atlas?.home;
    if (!Object.keys(changes).length) return here;
    const [target, stays] = here.track.moves.get(JSON.stringify(changes)) ?? [];
    if (!stays) return target;
    const { lead, frames } = target.track;
    const stops = frames.map((/** @type {Saved} */ frame) => frame.state[lead]);
    return frames[nearestStop(stops, here.state[lead])];
  }

  #load() {
    return (this.#loading ??= this.#unpack().catch(() => {
      this.lost = "This page did not arrive whole. Load it again.";
      for (const view of this.views) view.render();
    }));
  }

  async #unpack() {
    await parsed;
    const holder = /** @type {HTMLTemplateElement} */ (document.querySelector(`[data-store="${this.#name}"]`));
    const { frames, tracks, home } = await unpack(decode(holder.content.textContent ?? ""));
    for (const track of tracks) {
      track.frames = track.frames.map((/** @type {number} */ place) => Object.assign(frames[place], { track }));
      track.moves = new Map(track.moves.map((/** @type {any[]} */ [changes, place, stays]) => [JSON.stringify(changes), [frames[place], stays]]));
    }
    this.#atlas = { frames: new Map(frames.map((/** @type {Saved} */ frame) => [keyOf(frame.state), frame])), home: frames[home] };
    Object.assign(this, { frame: frames[0], state: frames[0].state });
    for (const changes of [...this.#early.splice(0), {}]) this.change(changes);
    for (const view of this.views) view.root.parentElement?.toggleAttribute("data-unpacked", true);
  }
}

/** A finger has no tooltip, so a touch on anything that is off says why. @param {HTMLElement} host */
function explainTouches(host) {
  let timer = 0;
  host.addEventListener("pointerdown", ({ target }) => {
    const reason = /** @type {Element} */ (target).closest("[title], [data-surface], .ho-handle, button, input, select");
    const off = reason?.matches(":disabled, [aria-disabled]") ? reason.closest("[title]") : reason;
    clearTimeout(timer);
    host.querySelector(".ho-hint")?.remove();
    if (!off?.matches(`[data-surface=off], [title="${NEEDS_PYTHON}"]`)) return;
    const hint = host.appendChild(Object.assign(document.createElement("div"), { className: "ho-hint", role: "status", textContent: NEEDS_PYTHON }));
    timer = setTimeout(() => hint.remove(), HINT_MS);
  }, true);
}

for (const host of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-saved]"))) {
  new View(new SavedStore(host.dataset), host);
  explainTouches(host);
}
