// Points heaped on a line, as large as the room allows. renderers/matplotlib/beeswarm.py does the same on paper.
import { item, times } from "./dom.js";
import { UNIT } from "./marks.js";

/** @type {Map<string, {scale: number, heights: number[][]}>} */
const packings = new Map();

/**
 * Drop discs onto a line, always the one that will land lowest, and return their heights.
 * @param {number[]} xs @param {number} across A disc's diameter.
 */
function dropDiscs(xs, across) {
  const heights = xs.map(() => across / 2);
  const waiting = [...xs.keys()];
  while (waiting.length) {
    let next = 0;
    waiting.forEach((i, at) => heights[i] < heights[waiting[next]] && (next = at));
    const [landed] = waiting.splice(next, 1);
    for (const i of waiting) {
      const rise = across ** 2 - (xs[i] - xs[landed]) ** 2;
      if (rise > 0) heights[i] = Math.max(heights[i], heights[landed] + Math.sqrt(rise));
    }
  }
  return heights;
}

/**
 * Shrink all discs alike until every heap fits. Heights are shares of each heap's room.
 * @param {{xs: number[], room: number}[]} heaps @param {number} radius
 */
function packHeaps(heaps, radius) {
  for (let scale = 1; ; scale *= 0.92) {
    const across = 2.2 * radius * scale;
    const heights = heaps.map(({ xs }) => dropDiscs(xs, across));
    const tops = heights.map((heap) => Math.max(0, ...heap) + across / 2);
    if (scale < 0.25 || heaps.every(({ room }, k) => tops[k] <= room)) {
      return { scale, heights: heights.map((heap, k) => heap.map((height) => height / Math.max(tops[k], heaps[k].room))) };
    }
  }
}

/**
 * Work out the `y` and `size` of each of a panel's marks that has `pile_to`.
 * @param {any[]} marks @param {import("./marks.js").Box} box
 * @returns {Map<any, {y: number[], size: number[], packing: object}>}
 */
export function pileUp(marks, box) {
  const piled = marks.filter((mark) => mark.type === "Points" && mark.pile_to !== null);
  if (!piled.length) return new Map();
  const each = (/** @type {any} */ mark, /** @type {string} */ field) => times(mark.count, (i) => item(mark[field], i));
  const nameOf = (/** @type {any} */ mark) => `${mark.y} ${mark.pile_to}`;
  const groups = [...new Set(piled.map(nameOf))].map((name) => piled.filter((mark) => nameOf(mark) === name));
  const heaps = groups.map((group) => ({
    xs: group.flatMap((mark) => each(mark, "x").map(box.x)),
    room: (Math.abs(group[0].pile_to - group[0].y) * box.height) / UNIT,
  }));
  const radius = box.zoom * Math.max(0, ...piled.flatMap((mark) => each(mark, "size")));
  const key = JSON.stringify([heaps, radius]);
  if (packings.size > 200) packings.clear();
  const packing = packings.get(key) ?? packHeaps(heaps, radius);
  packings.set(key, packing);

  const places = new Map();
  groups.forEach((group, k) => {
    const shares = [...packing.heights[k]];
    for (const mark of group) {
      const y = shares.splice(0, mark.count).map((share) => mark.y + share * (mark.pile_to - mark.y));
      places.set(mark, { y, size: each(mark, "size").map((size) => size * packing.scale), packing });
    }
  });
  return places;
}
