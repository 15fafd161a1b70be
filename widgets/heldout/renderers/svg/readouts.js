// The blocks of a row: panels, and the read-outs beside them.
import { h } from "./dom.js";
import { paintPanel } from "./panel.js";

/** @typedef {import("./view.js").View} View */

/** Hover and focus on a read-out light the marks that it counts. @param {any} part */
const lighting = (part) => ({ "data-lights": part.lights || null, tabindex: part.lights ? 0 : null });

/** @param {any} words */
export function paintWords(words) {
  const term = (/** @type {any} */ part) => h("b", { class: `ho-term ho-r-${part.role}`, ...lighting(part) }, part.text);
  return [words].flat().map((part) => (typeof part === "string" ? part : term(part)));
}

/** @param {any} tile */
function paintTile(tile) {
  return h(
    "div",
    { class: `ho-tile ho-r-${tile.role}`, ...lighting(tile) },
    h("span", { class: "ho-caption" }, tile.label),
    h("b", { class: /\d/.test(tile.value) ? "ho-value" : "ho-value ho-wordy" }, tile.value),
    h("span", { class: "ho-detail" }, tile.detail),
  );
}

/** @param {any} cell @param {number} column */
function paintCell(cell, column) {
  const [tag, scope] = column ? ["td", null] : ["th", "row"];
  if (typeof cell === "string") return h(tag, { scope }, cell);
  const tint = cell.tint > 0 && `--ho-tint:${Math.round(100 * cell.tint)}%`;
  return h(
    tag,
    { scope, class: `ho-r-${cell.role}${tint ? " ho-tinted" : ""}`, style: tint, ...lighting(cell) },
    h("span", { class: "ho-cell" }, cell.text),
    cell.detail && h("span", { class: "ho-detail" }, cell.detail),
  );
}

/** @type {Record<string, string>} */
const SIGNS = { good: "✓", bad: "✕" };

/** @type {Record<string, (block: any, view: View) => any>} */
const BODIES = {
  Panel: paintPanel,
  Stack: (block, view) => block.blocks.map((/** @type {any} */ inner) => paintBlock(inner, view)),
  Tiles: ({ tiles }) => h("div", { class: "ho-tiles", "data-count": tiles.length }, tiles.map(paintTile)),
  Code: ({ text }) => h("pre", { class: "ho-code" }, paintWords(text)),
  Grid: ({ header, rows }) =>
    h(
      "table",
      { class: "ho-grid" },
      h("thead", {}, h("tr", {}, header.map((/** @type {string} */ text) => h(text ? "th" : "td", { scope: text && "col" }, text)))),
      h("tbody", {}, rows.map((/** @type {any[]} */ row) => h("tr", {}, row.map(paintCell)))),
    ),
  Notes: ({ lines, roles }) =>
    lines.map((/** @type {any} */ line, /** @type {number} */ i) =>
      h(
        "div",
        { class: "ho-note" },
        roles[i] && h("span", { class: `ho-sign ho-r-${roles[i]}` }, SIGNS[roles[i]] ?? "•"),
        h("span", {}, paintWords(line)),
      ),
    ),
};

/** The height in em that blocks' pictures ask for, by which a slide shares its room. @type {(block: any) => number} */
export const stretch = (block) => block.height ?? (block.blocks ?? []).reduce((/** @type {number} */ sum, /** @type {any} */ inner) => sum + stretch(inner), 0);

/** Whether a scene holds more than a slide can show in its usual type. @param {{rows: any[][], controls: any[]}} scene */
export function isCrowded({ rows, controls }) {
  const count = rows.flat().flatMap((block) => block.blocks ?? block).length;
  const height = rows.reduce((sum, row) => sum + Math.max(...row.map(stretch)), 0);
  return count > 4 || (count > 2 && (rows.length > 1 || height > 30 || controls.length > 2));
}

/** @param {any} block @param {View} view @returns {import("./dom.js").VNode} */
export function paintBlock(block, view) {
  return h(
    "div",
    {
      key: block.name,
      class: `ho-block ho-block-${block.type.toLowerCase()}`,
      style: `--ho-weight:${block.weight};--ho-least:${block.min_width}em;--ho-stretch:${stretch(block)}`,
      "data-block": block.name,
    },
    block.title && h("div", { key: "title", class: "ho-title" }, block.title),
    BODIES[block.type](block, view),
  );
}
