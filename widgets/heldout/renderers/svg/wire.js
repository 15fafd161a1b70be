// Scenes as they arrive from scene/wire.py, where each distinct part stands once.

/** @param {any} bytes */
export async function unpack(bytes) {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  const text = await new Response(stream).text();
  const { parts, body } = JSON.parse(text);
  /** @type {(value: any) => any} */
  const join = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) return parts[value.$];
    if (typeof value[0] === "number" && value.length > 11) return value;
    for (const name of Object.keys(value)) value[name] = join(value[name]);
    return value;
  };
  parts.forEach(join);
  return { ...join(body), bytes: text.length };
}

/**
 * Put each part of an old scene in place of its equal in a fresh one, so that it is not painted again.
 * @param {any} old @param {any} fresh @returns {any}
 */
export function reuse(old, fresh) {
  if (old === fresh || !old || !fresh || typeof fresh !== "object" || old.constructor !== fresh.constructor) return fresh;
  if (Array.isArray(fresh) && typeof fresh[0] === "number") {
    return fresh.length === old.length && fresh.every((value, i) => value === old[i]) ? old : fresh;
  }
  const names = Object.keys(fresh);
  for (const name of names) fresh[name] = reuse(old[name], fresh[name]);
  return names.length === Object.keys(old).length && names.every((name) => fresh[name] === old[name]) ? old : fresh;
}
