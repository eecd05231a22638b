type Plain = Record<string, unknown>;

/**
 * `next`, with each part that equals `old`'s replaced by `old`'s own. Components that are given the same
 * object again are not redrawn, so a small change to an answer costs a small redraw.
 */
export function keepEqual<T>(old: unknown, next: T): T {
  if (old === next || !old || !next || typeof next !== "object" || old.constructor !== next.constructor)
    return next;
  if (!Array.isArray(next) && next.constructor !== Object) return next;
  const keys = Object.keys(next);
  const merged = (Array.isArray(next) ? [] : {}) as Plain;
  let same = keys.length === Object.keys(old).length;
  for (const key of keys) {
    // Assigning to this key would set the prototype.
    if (key === "__proto__") return next;
    merged[key] = keepEqual((old as Plain)[key], (next as Plain)[key]);
    same &&= merged[key] === (old as Plain)[key];
  }
  return (same ? old : merged) as T;
}
