// Start reveal.js, and share the keyboard fairly between it and the widgets.
(() => {
  const { Reveal, RevealNotes } = /** @type {any} */ (window);
  const CONTROLS = "input, select, textarea, button, summary, [role=slider], .ho [tabindex], .noUi-handle";
  const CONTROL_KEYS = /^(Arrow.*|Home|End|Enter| )$/;
  const isPreview = new URLSearchParams(location.search).has("receiver");

  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    minScale: 0.1,
    maxScale: 5,
    center: false,
    hash: true,
    hashOneBasedIndex: !isPreview, // the speaker view counts from 0
    controls: false,
    slideNumber: "c",
    transition: "none",
    backgroundTransition: "none",
    navigationMode: "linear",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    // Only the present slide is laid out, so a widget is drawn when it is first seen.
    viewDistance: 1,
    mobileViewDistance: 1,
    keyboardCondition: (/** @type {KeyboardEvent} */ { key }) =>
      !(CONTROL_KEYS.test(key) && document.activeElement?.matches(CONTROLS)),
    plugins: RevealNotes ? [RevealNotes] : [],
  });
  const theme = /** @type {HTMLElement} */ (document.querySelector("button.theme"));
  Reveal.addKeyBinding({ keyCode: 84, key: "T", description: "Light or dark" }, () => theme.click());

  const letGo = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  Reveal.on("slidechanged", letGo);
  // A clicker's keys always turn the slide, and Escape hands the arrows back to the deck.
  addEventListener(
    "keydown",
    (event) => {
      const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
      if (!turn && !(event.key === "Escape" && document.activeElement?.matches(CONTROLS))) return;
      event.preventDefault();
      event.stopPropagation();
      letGo();
      turn?.();
    },
    true,
  );

  /** @type {Record<string, () => void>} */
  const tools = {
    overview: () => Reveal.toggleOverview(),
    notes: () => Reveal.getPlugin("notes").open(),
    help: () => Reveal.toggleHelp(),
  };
  document.querySelector(".tools")?.addEventListener("click", ({ target }) => {
    tools[/** @type {HTMLElement} */ (target).dataset.do ?? ""]?.();
    letGo();
  });

  // The speaker view's previews have no kernel: they copy the outputs of the deck itself.
  if (isPreview) document.querySelector(".tools")?.remove();
  if (document.currentScript?.hasAttribute("data-mirror")) {
    const styles = document.head.appendChild(document.createElement("style"));
    /** @type {WeakMap<Element, string>} */
    const copied = new WeakMap();
    /** @type {(target: Element, html: string) => void} */
    const copy = (target, html) => {
      if (copied.get(target) !== html) copied.set(target, (target.innerHTML = html));
    };
    setInterval(() => {
      /** @type {Document | undefined} */
      const deck = parent.opener?.document;
      if (!deck) return;
      copy(styles, [...new Set([...deck.querySelectorAll("head style")].map((style) => style.textContent))].join(""));
      for (const output of Reveal.getCurrentSlide()?.querySelectorAll(".output") ?? []) {
        const source = deck.querySelector(`.output[data-cell="${output.dataset.cell}"]`);
        output.toggleAttribute("data-pending", Boolean(source?.hasAttribute("data-pending")));
        output.inert = true;
        copy(output, source?.innerHTML ?? "");
      }
    }, 250);
  }
})();
