// The scenes that a widget has been sent, by state, and its one line to Python.
import { reuse, unpack } from "./wire.js";

/** @typedef {Record<string, any>} State */
/** @typedef {{state: State, scene: any, code: string, waiting: [string, number] | null}} Frame */
/** @typedef {{bytes: number, keys: string[]}} Shelf What came in one packet, and goes together. */

const BUDGET = 16e6; // characters of JSON that stay resident
const SETTLE_MS = 150; // quiet time before the lead control's scenes are fetched again
const HIDDEN_MS = 2500;
const SLOW_MS = 400;
const SILENT_MS = 15000;
const MOST_STEPS = 4; // of a free drag, on their way at once

// JupyterLab redraws its toolbar, status bar and icon whenever the kernel turns busy or idle, which
// takes longer than a picture. It skips that for a mere question, so our quick requests pass as one.
const UNTRACKED = { iopub: { status: (/** @type {any} */ message) => (message.parent_header.msg_type = "comm_info_request") } };

/** @type {(a: any, b: any) => boolean} */
const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);
/** Whether these actions are one step of a free drag. @type {(actions?: any[]) => boolean} */
const isStep = (actions) => actions?.length === 1 && Boolean(actions[0].drag);
/** @type {(state: State) => string} */
export const keyOf = (state) => JSON.stringify(Object.values(state));

/**
 * The position of the stop that is, or lies nearest to, a value.
 * @param {any[]} stops
 * @param {any} value
 */
export function nearestStop(stops, value) {
  const exact = stops.indexOf(value);
  if (exact >= 0 || typeof value !== "number") return Math.max(exact, 0);
  const gaps = stops.map((stop) => Math.abs(stop - value));
  return Math.max(gaps.indexOf(Math.min(...gaps)), 0);
}

export class Store {
  /** @type {Frame | null} The picture on screen. */
  frame = null;
  /** @type {State} What the person has asked for, which the picture may not show yet. */
  state = {};
  /** @type {State} */
  home = {};
  /** @type {Set<import("./view.js").View>} */
  views = new Set();
  error = "";
  lost = "";
  slow = false;
  /** Whether there is no kernel: see prerender/standalone.js. */
  offline = false;
  /** The name of this widget in the page's address, if a link can carry its state. */
  link = "";

  /** @type {Map<string, Frame>} */
  #frames = new Map();
  /** @type {Map<string, string | null>} Where a move ends if Python adjusts it; null if unknown. */
  #moves = new Map();
  /** @type {Shelf[]} Oldest first. */
  #shelves = [];
  /** @type {Set<string>} Controls, each with the rest of the state, that have all their scenes. */
  #complete = new Set();
  /** @type {any[]} What Python has not been told yet. A drag replaces its own last step. */
  #actions = [];
  /** @type {any[]} What is on its way, oldest first: one request, or some steps of a free drag. */
  #requests = [];
  #sentAt = 0;
  /** The milliseconds that Python took over the last step. */
  #pace = Infinity;
  #overtaken = false;
  #patient = false;
  #generation = -1;
  #revision = -1;
  #lead = "";
  #hovered = "";
  #quietAt = 0;
  #inbox = Promise.resolve();
  /** @type {Record<string, any>} */
  #timers = {};
  #model;

  /** @param {any} model */
  constructor(model) {
    this.#model = model;
    model.on("change:_picture", () => this.#receive({}, [model.get("_picture")]));
    model.on("msg:custom", (/** @type {any} */ reply, /** @type {any[]} */ buffers) => {
      // Python may also send messages of its own, with `widget.send`.
      if (reply?.ms !== undefined) this.#receive(reply, buffers);
    });
    this.#receive({}, [model.get("_picture")]);
    this.#watch(model.widget_manager?.kernel);
  }

  /** Whether Python owes a picture. */
  get busy() {
    return this.#actions.length > 0 || this.#requests.some((request) => request.actions);
  }

  /** Whether the picture may no longer match the controls. */
  get stale() {
    return Boolean(this.error || this.lost);
  }

  /** Set traits. A known scene shows at once; Python hears of it either way. @param {State} changes */
  change(changes) {
    const known = this.#find(changes);
    const next = known?.state ?? { ...this.state, ...changes };
    if (same(next, this.state) && !this.error) return;
    const set = Object.fromEntries(Object.entries(next).filter(([n, v]) => n in changes || !same(v, this.state[n])));
    this.state = next;
    if (known) {
      this.frame = known;
      this.#overtaken = true;
    }
    const last = this.#actions.at(-1);
    if (last?.set) Object.assign(last.set, set);
    else this.#actions.push({ set });
    this.#acted(Boolean(known));
  }

  /** Report a free drag or a click, which only Python can answer. @param {any} action */
  act(action) {
    const last = this.#actions.at(-1);
    if (action.drag && last?.drag === action.drag && last.index === action.index) this.#actions.pop();
    if (this.#actions.length < 20) this.#actions.push(action);
    this.#acted(false);
  }

  /** Whether these changes can be shown: always with a kernel. @param {State} _changes */
  reaches(_changes) {
    return true;
  }

  /** Go to a whole state, from a link. @param {State} state */
  open(state) {
    this.change(state);
  }

  /** The positions of the stops that can be shown. @param {{name: string, stops: any[]}} control */
  reachable({ name, stops }) {
    return [...stops.keys()].filter((i) => this.reaches({ [name]: stops[i] }));
  }

  /** Fetch a control's scenes, since it is about to be used. @param {string} name */
  hover(name) {
    this.#hovered = name;
    this.#later("hover", 60, () => this.ask());
  }

  /** Send the most urgent request, unless one is on its way. */
  ask() {
    if (this.lost) return;
    if (this.#requests.length) return this.#keepUp(performance.now() - this.#sentAt > 1.3 * this.#pace);
    const views = [...this.views];
    const near = views.some((view) => view.visible && view.near);
    if (this.#actions.length) {
      const known = this.frame && same(this.frame.state, this.state) && !this.frame.waiting;
      const have = known ? [this.#generation, this.state] : null;
      this.#send({ actions: this.#actions.splice(0), have });
    } else if (this.error) return;
    else if (!near && !this.#patient) {
      // A view that is out of sight, such as a later slide, lets the others go first.
      this.#later("hidden", HIDDEN_MS, () => {
        this.#patient = true;
        this.ask();
      });
    } else if (!this.frame) this.#send({ actions: [] });
    else if (this.frame.waiting && views.some((view) => view.visible)) this.#send({ actions: [], work: true });
    else if (!near) return;
    else if (!this.#lookAhead(this.#hovered)) {
      const wait = this.#quietAt - performance.now();
      if (wait > 0) this.#later("lead", wait, () => this.ask());
      else this.#lookAhead(this.#lead);
    }
  }

  /** A free drag waits until Python is free, but not for the network. @param {boolean} free */
  #keepUp(free) {
    const dragging = isStep(this.#actions) && this.#requests.every(({ actions }) => isStep(actions));
    if (free && dragging && this.#requests.length < MOST_STEPS) this.#send({ actions: this.#actions.splice(0) });
  }

  /** The actions that Python has been sent, and has not answered. */
  get #unanswered() {
    return this.#requests.flatMap((request) => request.actions ?? []);
  }

  /** @param {State} changes */
  #find(changes) {
    const key = keyOf({ ...this.state, ...changes });
    return this.#frames.get(this.#moves.get(Object.keys(changes) + key) ?? key);
  }

  /** @param {boolean} known */
  #acted(known) {
    this.error = "";
    if (!known) this.#quietAt = performance.now() + SETTLE_MS;
    this.#notify();
    // The picture comes first: Python is told once it is on the page.
    if (known) this.#later("tell", 0, () => this.ask());
    else this.ask();
  }

  /** Ask for a control's missing scenes, nearest first; say whether any were. @param {string} name */
  #lookAhead(name) {
    const line = name + keyOf({ ...this.state, [name]: null });
    if (!name || this.#complete.has(line)) return false;
    const stops = this.frame?.scene.stops[name] ?? [];
    const here = nearestStop(stops, this.state[name]);
    const values = [...stops.keys()]
      .sort((a, b) => Math.abs(a - here) - Math.abs(b - here))
      .map((i) => stops[i])
      .filter((value) => !this.#find({ [name]: value }))
      .filter((value) => !this.#moves.has(name + keyOf({ ...this.state, [name]: value })));
    if (values.length) this.#send({ ahead: name, values });
    else this.#complete.add(line);
    return values.length > 0;
  }

  /** @param {any} request */
  #send(request) {
    request.id = Math.random();
    this.#requests.push(request);
    this.#sentAt = performance.now();
    this.#overtaken = false;
    this.#later("slow", SLOW_MS, () => this.busy && this.#notify({ slow: true }));
    const lost = "Python has not answered. It may be busy, or the kernel may have stopped.";
    this.#later("silent", SILENT_MS, () => this.#notify({ lost }));
    try {
      this.#model.send(request, request.work ? undefined : UNTRACKED);
    } catch {
      this.#notify({ lost: "This picture is not connected to Python. Run its cell again." });
    }
  }

  /** @param {any} reply @param {any[]} buffers */
  #receive(reply, [bytes]) {
    const unpacked = bytes ? unpack(bytes) : null;
    const answered = this.#requests.find(({ id }) => id === reply.id);
    if (isStep(answered?.actions)) this.#pace = reply.ms;
    // Python can work on the next step while this picture is unpacked and painted.
    if (answered) this.#keepUp(answered === this.#requests.at(-1));
    this.#inbox = this.#inbox.then(async () => {
      const packet = await unpacked;
      // The connection may have dropped meanwhile, and taken the request with it.
      if (this.#requests.includes(answered)) {
        this.#requests.splice(0, this.#requests.indexOf(answered) + 1);
        if (!this.#requests.length) clearTimeout(this.#timers.silent);
        Object.assign(this, { lost: "", slow: this.slow && this.busy });
        if (reply.error) this.error = reply.error;
      }
      if (packet && packet.generation >= this.#generation) this.#accept(packet, Boolean(answered));
      this.#notify();
      this.ask();
      // Steps that arrive together get a frame each, or one would be computed and never seen.
      if (isStep(this.#requests[0]?.actions)) await new Promise(requestAnimationFrame);
    });
  }

  /** @param {any} packet @param {boolean} answered */
  #accept(packet, answered) {
    if (packet.generation > this.#generation) {
      for (const held of [this.#frames, this.#moves, this.#complete]) held.clear();
      this.#shelves = [];
      this.#generation = packet.generation;
      this.#overtaken = false;
    }
    this.#shelve(packet);
    if (!packet.current || packet.revision < this.#revision) return;
    reuse(this.frame?.scene, packet.current.scene);
    Object.assign(this, { home: packet.home, offline: packet.offline });
    this.#revision = packet.revision;
    this.#lead = packet.lead;
    if (!answered) this.error = "";
    // What the person did since then still stands.
    const since = [...this.#unanswered, ...this.#actions];
    this.state = Object.assign({}, packet.current.state, ...since.map((action) => action.set));
    const known = since.length ? this.#frames.get(keyOf(this.state)) : packet.current;
    this.frame = known ?? (this.#overtaken ? this.frame : packet.current);
    if (packet.link && !this.link) this.#follow((this.link = packet.link));
  }

  /** The page's address with the present state in it. */
  get address() {
    const url = new URL(location.href);
    const moved = Object.entries(this.state).some(([name, value]) => !same(value, this.home[name]));
    if (moved) url.searchParams.set(this.link, JSON.stringify(this.state));
    else url.searchParams.delete(this.link);
    return url.href;
  }

  /** Go to the state in the page's address. Python checks it like any other. @param {string} name */
  #follow(name) {
    const given = new URL(location.href).searchParams.get(name);
    if (!given) return;
    try {
      this.open({ ...JSON.parse(given) });
    } catch {
      this.error = "This link is damaged, so here is the opening picture.";
    }
    for (const view of this.views) if (view.visible && !view.root.closest(".reveal")) view.root.scrollIntoView();
  }

  /** @param {any} packet */
  #shelve({ frames, moves, current, bytes }) {
    /** @type {Shelf} */
    const shelf = { bytes, keys: [] };
    for (const frame of current && !current.waiting ? [current, ...frames] : frames) {
      shelf.keys.push(keyOf(frame.state));
      this.#frames.set(keyOf(frame.state), frame);
    }
    for (const [names, asked, reached] of moves) {
      shelf.keys.push(names + keyOf(asked));
      this.#moves.set(names + keyOf(asked), reached && keyOf(reached));
    }
    this.#shelves.push(shelf);
    const total = () => this.#shelves.reduce((sum, held) => sum + held.bytes, 0);
    while (total() > BUDGET && this.#shelves.length > 1) {
      for (const key of this.#shelves.shift()?.keys ?? []) {
        if (!shelf.keys.includes(key)) this.#frames.delete(key) || this.#moves.delete(key);
      }
      // One control's scenes may outgrow the budget: do not fetch them round and round.
      this.#complete = new Set([this.#hovered, this.#lead].map((name) => name + keyOf({ ...this.state, [name]: null })));
    }
  }

  /** @param {any} kernel */
  #watch(kernel) {
    let gone = false;
    const check = () => {
      gone ||= ["dead", "restarting", "autorestarting", "terminating"].includes(kernel.status);
      let lost = "";
      if (kernel.connectionStatus !== "connected") lost = "The connection to Python is lost.";
      if (gone) lost = "Python has stopped. Reload the page, or run the cell again.";
      if (!lost && (!cut || !this.lost)) return;
      cut = Boolean(lost);
      // A request may have gone down with the connection; its changes can be made twice.
      this.#actions.unshift(...this.#unanswered.filter((action) => action.set));
      this.#requests = [];
      clearTimeout(this.#timers.silent);
      this.#notify({ lost });
      this.ask();
    };
    let cut = false;
    kernel?.statusChanged?.connect(check);
    kernel?.connectionStatusChanged?.connect(check);
  }

  /** @param {string} name @param {number} ms @param {() => any} then */
  #later(name, ms, then) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(then, ms);
  }

  #notify(status = {}) {
    Object.assign(this, status);
    for (const view of this.views) view.refresh();
  }
}
