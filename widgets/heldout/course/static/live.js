// Fill a page with its cells' outputs as the kernel makes them, and say if Python is lost.
// The root element's data-python is "starting", "ready", "cut" or "ended".
(() => {
  const root = document.documentElement;
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "");
  /** @type {(ms: number) => Promise<void>} */
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const CUT = "The connection to the server is lost. Trying again…";
  /** @type {Map<number, Promise<unknown>>} */
  const shown = new Map();
  let state = "starting";
  let leaving = false;

  /** @type {Promise<any>} Voilà's widget manager, once it knows the kernel's widgets. */
  const widgets = (async () => {
    while (!(/** @type {any} */ (window).jupyterapp?.widgetManager?.restoredStatus)) await pause(10);
    return /** @type {any} */ (window).jupyterapp.widgetManager;
  })();

  /** @param {HTMLElement} host */
  async function showWidget(host) {
    const manager = await widgets;
    // A new widget reaches the manager by another socket, so it may be a moment behind.
    for (let wait = 5; !manager.has_model(host.dataset.model) && wait < 9000; wait *= 1.3) await pause(wait);
    try {
      const { luminoWidget } = await manager.create_view(await manager.get_model(host.dataset.model));
      luminoWidget.constructor.attach(luminoWidget, host);
    } catch (error) {
      host.className = "fault";
      host.textContent = `This widget could not be shown. ${error}`;
    }
  }

  /** @param {{cell: number, html: string, fault: string}} message */
  async function show({ cell, html, fault }) {
    await parsed;
    const output = document.querySelector(`.output[data-cell="${cell}"]`);
    if (!output) return fault && announce(fault);
    output.replaceChildren(document.createRange().createContextualFragment(html));
    const hosts = /** @type {NodeListOf<HTMLElement>} */ (output.querySelectorAll("[data-model]"));
    await Promise.all([...hosts].map(showWidget));
    output.removeAttribute("data-pending");
  }

  /** Show a banner, or with no text take it away. @param {string} text */
  async function announce(text) {
    await parsed;
    document.querySelector(".banner")?.remove();
    if (!text) return;
    const banner = Object.assign(document.createElement("div"), { className: "banner", role: "alert" });
    const reload = Object.assign(document.createElement("button"), { className: "button", textContent: "Reload" });
    reload.onclick = () => location.reload();
    banner.append(text, reload);
    document.body.append(banner);
  }

  function connect() {
    const socket = new WebSocket(new URL(config.visitUrl, location.href.replace(/^http/, "ws")));
    socket.onopen = () => {
      if (root.dataset.python === "cut") announce("");
      root.dataset.python = state;
    };
    socket.onmessage = async ({ data }) => {
      const message = JSON.parse(data);
      if (message.ended) {
        root.dataset.python = state = "ended";
        socket.close();
        announce(message.ended);
        (await widgets).kernel.handleShutdown();
      } else if (message.done) {
        await Promise.all(shown.values());
        if (state === "starting") root.dataset.python = state = "ready";
      } else if (!shown.has(message.cell)) shown.set(message.cell, show(message));
    };
    socket.onclose = () => {
      if (state === "ended" || leaving) return;
      if (root.dataset.python !== "cut") announce(CUT);
      root.dataset.python = "cut";
      setTimeout(connect, 2000);
    };
    onpagehide = () => {
      leaving = true;
      socket.close(1000);
    };
  }

  root.dataset.python = state;
  connect();
  // A page that comes back from the browser's history has lost its kernel.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
})();
