// What every page does: light or dark, and the table of contents.
(() => {
  const root = document.documentElement;
  const KEY = "heldout-scheme";
  const apply = () => (root.style.colorScheme = localStorage.getItem(KEY) ?? "");
  try {
    apply();
    addEventListener("storage", apply);
  } catch {
    // Storage is refused: the page follows the system.
  }

  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.closest("button.theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    root.style.colorScheme = next;
    if (next === system) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, next);
  });

  addEventListener("DOMContentLoaded", () => {
    const contents = document.querySelector(".contents details");
    if (!(contents instanceof HTMLDetailsElement)) return;
    const wide = matchMedia("(min-width: 1240px)");
    (wide.onchange = () => (contents.open = wide.matches))();
    const links = [...contents.querySelectorAll("a")];
    const mark = () => {
      const passed = links.findLast((link) => {
        const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
        return heading && heading.getBoundingClientRect().top < innerHeight / 3;
      });
      for (const link of links) link.ariaCurrent = link === passed ? "true" : null;
    };
    addEventListener("scroll", mark, { passive: true });
  });
})();
