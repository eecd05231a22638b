// A tidy layout for boxes of any size: subtrees are pushed together until their outlines touch.

export interface Box<T> {
  width: number;
  height: number;
  /** Room kept free at each side, for the label on the edge above. */
  margin: number;
  children: T[];
}

export interface TreeLayout<T> {
  width: number;
  height: number;
  /** The centre of each box, parents first. */
  places: { box: T; parent: T | undefined; x: number; y: number }[];
}

/** For each level of a subtree, its left and right edge, relative to the subtree's root. */
type Outline = [number, number][];

export function layoutTree<T extends Box<T>>(root: T, gap: { x: number; y: number }): TreeLayout<T> {
  const offsets = new Map<T, number>();
  const levels: number[] = [];

  function outline(box: T, depth: number): Outline {
    levels[depth] = Math.max(levels[depth] ?? 0, box.height);
    const below: Outline = [];
    const shifts = box.children.map((child) => {
      const next = outline(child, depth + 1);
      const overlaps = next.map(([left], level) => (below[level]?.[1] ?? -Infinity) + gap.x - left);
      const shift = Math.max(0, ...overlaps);
      for (const [level, [left, right]] of next.entries())
        below[level] = [below[level]?.[0] ?? left + shift, right + shift];
      return shift;
    });
    const centre = (shifts.at(-1) ?? 0) / 2;
    for (const [index, child] of box.children.entries()) offsets.set(child, (shifts[index] ?? 0) - centre);
    const half = box.width / 2 + box.margin;
    return [
      [-half, half],
      ...below.map(([left, right]): [number, number] => [left - centre, right - centre]),
    ];
  }

  const edges = outline(root, 0).flat();
  const left = Math.min(...edges);
  const places: TreeLayout<T>["places"] = [];
  let height = 0;

  function place(box: T, parent: T | undefined, x: number, top: number, depth: number) {
    const bottom = top + (levels[depth] ?? 0);
    height = Math.max(height, bottom);
    places.push({ box, parent, x, y: top + box.height / 2 });
    for (const child of box.children)
      place(child, box, x + (offsets.get(child) ?? 0), bottom + gap.y, depth + 1);
  }

  place(root, undefined, -left, 0, 0);
  return { width: Math.max(...edges) - left, height, places };
}
