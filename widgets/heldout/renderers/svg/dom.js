// A very small virtual DOM. Pictures are described afresh, and only what differs is touched.

/** @typedef {{tag: string, props: Record<string, any>, children: Child[]}} VNode */
/** @typedef {VNode | string} Child */

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "text", "pattern"]);

/** @type {WeakMap<Node, Child>} */
const painted = new WeakMap();

/**
 * Describe an element. `key` keeps its identity, and `mount` is called once it exists.
 * @param {string} tag
 * @param {Record<string, any>} props
 * @param {...any} children Empty ones are dropped; strings are text, never markup.
 * @returns {VNode}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: children.length ? /** @type {any[]} */ ([]).concat(...children).filter(Boolean) : children };
}

/** @param {Child} node @param {number} index */
function identity(node, index) {
  return typeof node === "string" ? `#${index}` : `${node.tag}:${node.props.key ?? index}`;
}

/**
 * Make an element's children match a description.
 * @param {Element} parent
 * @param {Child[]} nodes
 */
export function patch(parent, nodes) {
  // Mostly the children are the same ones in the same order.
  let [next, done] = [parent.firstChild, 0];
  for (; next && done < nodes.length && alike(painted.get(next), nodes[done]); next = next.nextSibling) update(next, nodes[done++]);
  if (next || done < nodes.length) rearrange(parent, nodes);
}

/** @type {(a: any, b: any) => boolean} */
const alike = (a, b) => typeof a === typeof b && a.tag === b.tag && a.props?.key === b.props?.key;

/** @param {Element} parent @param {Child[]} nodes */
function rearrange(parent, nodes) {
  const wanted = nodes.map(identity);
  /** @type {Map<string, any>} */
  const present = new Map();
  [...parent.childNodes].forEach((child, index) => {
    const name = identity(painted.get(child) ?? "", index);
    if (wanted.includes(name, index) || wanted.includes(name)) present.set(name, child);
    else child.remove();
  });
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    const element = present.get(wanted[index]) ?? create(node);
    present.delete(wanted[index]);
    update(element, node);
    if (element === next) next = element.nextSibling;
    else parent.insertBefore(element, next);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/** @param {Child} node */
function create(node) {
  if (typeof node === "string") return document.createTextNode("");
  const element = SVG_TAGS.has(node.tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", node.tag)
    : document.createElement(node.tag);
  node.props.mount?.(element);
  return element;
}

/** @param {any} element @param {Child} node */
function update(element, node) {
  const before = painted.get(element);
  if (before === node) return;
  painted.set(element, node);
  if (typeof node === "string") {
    element.data = node;
    return;
  }
  const { props, children } = /** @type {Partial<VNode>} */ (before ?? {});
  if (node.children.length || children?.length) patch(element, node.children);
  setProps(element, node.props, props);
}

/**
 * @param {any} element
 * @param {Record<string, any>} props
 * @param {Record<string, any>} before
 */
export function setProps(element, props, before = {}) {
  for (const name in before) if (!(name in props)) element.removeAttribute(name);
  for (const name in props) {
    const value = props[name];
    if (name === "value" || name === "checked") {
      if (value !== undefined && `${element[name]}` !== `${value}`) element[name] = value;
    } else if (value === before[name] || name === "key" || name === "mount") continue;
    else if (name.startsWith("on")) element[name] = value || null;
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** The value of item `i`, in a field that holds one value or one an item. @type {(field: any, i: number) => any} */
export const item = (field, i) => (Array.isArray(field) ? field[i] : field);

/** @type {<T>(count: number, make: (i: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(value: number) => number} */
export const tenths = (value) => Math.round(value * 10) / 10;
