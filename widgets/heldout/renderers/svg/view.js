// One view of a widget. The store belongs to the widget; size, hover and focus belong here.
import { paintControl } from "./controls.js";
import { h, patch, setProps } from "./dom.js";
import { NEEDS_PYTHON } from "./handles.js";
import { isCrowded, paintBlock, paintWords, stretch } from "./readouts.js";
import { keyOf, Store } from "./store.js";

const HURRY_MS = 600; // a drag that changes the state again within this has no time for glides
const TEXTS = ".ho-sentence, .ho-block-notes, .ho-block-code";
const OWN_KEYS = new Set(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", " ", "Enter"]);

export class View {
  id = `ho${Math.random().toString(36).slice(2)}`;
  root = document.createElement("div");
  visible = false;
  /** On the screen, or about to be scrolled onto it. */
  near = false;
  em = 14;
  font = "sans-serif";
  /** @type {Map<string, number[]>} Each panel's width and height. */
  sizes = new Map();
  /** @type {Map<string, number>} */
  chosenGrips = new Map();
  /** @type {any} */
  held = null;
  /** @type {any} */
  playing = null;
  typing = "";
  resizes = new ResizeObserver((entries) => this.#resized(entries));
  #nearness = new IntersectionObserver(
    (entries) => {
      this.near = Boolean(entries.at(-1)?.isIntersecting);
      this.root.toggleAttribute("data-far", !this.near);
      this.store.ask();
    },
    { rootMargin: "400px" },
  );

  /** @type {WeakMap<object, {inputs: any[], node: any}>} */
  #memory = new WeakMap();
  /** @type {Element | null} */
  #lamp = null;
  /** @type {{what: string, said: string} | null} */
  #copied = null;
  #width = 0;
  #pressed = false;
  #due = 0;
  #shown = { key: "", at: -Infinity, hurried: false };
  /** @type {Record<string, any>} */
  #props = {};

  /** @param {Store} store @param {HTMLElement} host */
  constructor(store, host) {
    this.store = store;
    const { root } = this;
    for (const type of ["pointerover", "focusin"]) root.addEventListener(type, (event) => this.#enter(/** @type {Element} */ (event.target)));
    for (const type of ["pointerleave", "focusout"]) root.addEventListener(type, () => this.#enter(root));
    // Not :active, which Firefox withholds from an element that handles its own pointer.
    for (const type of ["pointerdown", "pointerover", "pointerup", "pointercancel"]) {
      root.addEventListener(type, (event) => (this.#pressed = /** @type {PointerEvent} */ (event).buttons > 0), true);
    }
    root.addEventListener("lostpointercapture", () => this.render());
    root.addEventListener("keydown", (event) => {
      // JupyterLab may save and run cells, but a stray letter must not delete one.
      const command = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
      root.toggleAttribute("data-lm-suppress-shortcuts", !command);
      // Keys that a control uses must not also turn a slide or move between notebook cells.
      const control = /** @type {Element} */ (event.target).matches("input, select, button");
      if (control && OWN_KEYS.has(event.key) && !(event.shiftKey && event.key === "Enter")) event.stopPropagation();
    });
    host.append(root);
    this.resizes.observe(root);
    this.#nearness.observe(root);
    store.views.add(this);
    this.render();
  }

  close() {
    this.resizes.disconnect();
    this.#nearness.disconnect();
    clearInterval(this.playing?.timer);
    cancelAnimationFrame(this.#due);
    this.store.views.delete(this);
    this.root.remove();
  }

  /**
   * Describe a part once, for as long as scenes share it and the inputs stay the same.
   * @param {object} part @param {any[]} inputs @param {() => any} describe
   */
  remember(part, inputs, describe) {
    const known = this.#memory.get(part);
    if (known?.inputs.every((input, i) => input === inputs[i])) return known.node;
    const node = describe();
    this.#memory.set(part, { inputs, node });
    return node;
  }

  /** Render now; in a free drag, once a frame for the pointer and Python together. */
  refresh() {
    if (!this.held || !this.#pressed) return this.render();
    this.#due ||= requestAnimationFrame(() => {
      this.#due = 0;
      this.render();
    });
  }

  render() {
    const { store, root } = this;
    const { frame } = store;
    if (!store.busy && !this.#pressed) this.held = null;
    const behind = !frame || Boolean(frame.waiting) || (store.busy && (frame.state !== store.state || Boolean(this.held)));
    const [key, at] = [keyOf(frame?.state ?? {}), performance.now()];
    if (key !== this.#shown.key) this.#shown = { key, at, hurried: at - this.#shown.at < HURRY_MS && this.#pressed };
    const props = {
      class: `ho${store.stale ? " ho-stale" : ""}`,
      role: "group",
      "aria-label": frame?.scene.question,
      "aria-busy": behind && !store.stale && "true",
      "data-ready": frame && this.visible ? "" : null,
      "data-hurried": this.#shown.hurried && "",
      "data-prevent-swipe": "",
    };
    setProps(root, props, this.#props);
    this.#props = props;
    patch(root, [...(frame ? this.#picture(frame) : []), this.#status()].filter(Boolean));
    if (this.#lamp) this.#light();
  }

  /** @param {import("./store.js").Frame} frame */
  #picture({ scene, code }) {
    const { store } = this;
    const row = (/** @type {any[]} */ blocks) =>
      h("div", { key: blocks[0].name, class: "ho-row", style: `--ho-stretch:${Math.max(...blocks.map(stretch))}` }, blocks.map((block) => paintBlock(block, this)));
    const controls = scene.controls.map((/** @type {any} */ control) => paintControl(control, this));
    const rows = scene.rows.map(row);
    /** @type {(node: any) => boolean} */
    const isOff = ({ tag, props, children }) =>
      tag !== "svg" && props && (props.title === NEEDS_PYTHON || props["data-surface"] === "off" || children.some(isOff));
    const off = store.offline && (rows.some(isOff) ? "Some drags, clicks or controls" : controls.some(isOff) && "Grey controls");
    const sentence = {
      key: "sentence",
      class: "ho-sentence",
      "aria-live": "polite",
      mount: (/** @type {Element} */ element) => this.resizes.observe(element),
    };
    const link = (/** @type {string} */ text, /** @type {() => any} */ onclick) => h("button", { type: "button", class: "ho-link", onclick }, text);
    const texts = (/** @type {string} */ what) => (what === "link" ? store.address : code);
    const copier = (/** @type {string} */ what, /** @type {string} */ text) =>
      link(this.#copied?.what === what ? `Hide ${what}` : text, () => this.#copy(what, texts(what)));
    return [
      h("div", { key: "question", class: "ho-question" }, scene.question),
      h("div", sentence, paintWords(scene.sentence)),
      h("div", { key: "rows", class: "ho-rows", "data-crowded": isCrowded(scene) }, rows),
      controls.length > 0 && h("div", { key: "controls", class: "ho-controls" }, controls),
      h(
        "div",
        { key: "footer", class: "ho-footer" },
        h("span", {}, scene.note, off && h("b", { class: "ho-needs" }, ` ${off} need Python: run “heldout serve”.`)),
        link("Reset", () => store.change(store.home)),
        store.link && copier("link", "Copy link"),
        copier("Python", "Copy as Python"),
      ),
      this.#copied && h("pre", { key: "code", class: "ho-code ho-copied", "data-said": this.#copied.said }, texts(this.#copied.what)),
    ];
  }

  #status() {
    const { error, lost, slow, busy, frame } = this.store;
    if (error || lost) {
      const dismiss = !lost && h("button", { type: "button", class: "ho-link", onclick: () => this.store.change({}) }, "Dismiss");
      return h("div", { key: "alert", class: "ho-alert", role: "alert" }, h("span", {}, lost || error), dismiss);
    }
    if (frame && !frame.waiting && !(slow && busy)) return null;
    const [label, done] = frame?.waiting ?? ["Computing", null];
    const bar = h("progress", { key: `${done === null}`, "aria-label": label, value: done ?? undefined });
    return h("div", { key: "progress", class: frame ? "ho-progress" : "ho-progress ho-empty" }, `${label}…`, bar);
  }

  /** @param {string} what @param {string} text */
  async #copy(what, text) {
    if (this.#copied?.what === what) this.#copied = null;
    else {
      const written = navigator.clipboard?.writeText(text) ?? Promise.reject();
      this.#copied = { what, said: await written.then(() => "Copied", () => "Select to copy") };
    }
    this.render();
  }

  /** @param {Element} target */
  #enter(target) {
    const ahead = target.closest("[data-ahead]")?.getAttribute("data-ahead");
    if (ahead) this.store.hover(ahead);
    const lamp = target.closest("[data-lights]");
    if (lamp === this.#lamp) return;
    this.#lamp = lamp;
    this.#light();
  }

  #light() {
    const lit = this.#lamp?.isConnected && this.#lamp.getAttribute("data-lights")?.split(" ");
    for (const mark of this.root.querySelectorAll("[data-tags], [data-faded]")) {
      const tags = mark.getAttribute("data-tags")?.split(" ");
      mark.toggleAttribute("data-faded", Boolean(lit && tags && !tags.some((tag) => lit.includes(tag))));
    }
  }

  /** Each text keeps the most room that it has needed at this width, so the page does not jump to and fro. */
  #keepRoom() {
    const texts = /** @type {HTMLElement[]} */ ([...this.root.querySelectorAll(TEXTS)]);
    if (this.root.offsetWidth !== this.#width) for (const text of texts) text.style.removeProperty("--ho-tallest");
    this.#width = this.root.offsetWidth;
    const heights = texts.map((text) => getComputedStyle(text).height);
    texts.forEach((text, i) => text.style.setProperty("--ho-tallest", heights[i]));
  }

  /** @param {ResizeObserverEntry[]} entries */
  #resized(entries) {
    for (const { target, contentRect } of entries) {
      const { width, height } = contentRect;
      if (target === this.root) this.visible = width > 0;
      if (!this.root.contains(target)) this.resizes.unobserve(target);
      if (!width) continue;
      if (target.matches(".ho-plot")) this.sizes.set(target.getAttribute("data-name") ?? "", [width, height].map(Math.round));
    }
    if (this.visible) this.#keepRoom();
    const style = getComputedStyle(this.root);
    [this.em, this.font] = [parseFloat(style.fontSize) || 14, style.fontFamily];
    this.render();
    this.store.ask();
  }
}

export default () => {
  /** @type {Store} */
  let store;
  return {
    initialize(/** @type {any} */ { model }) {
      store = new Store(model);
    },
    render(/** @type {any} */ { el }) {
      const view = new View(store, el);
      return () => view.close();
    },
  };
};
