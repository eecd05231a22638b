// Two plans side by side, with what they do differently standing out.

import { useMemo, useRef } from "preact/hooks";
import { Tree, type TreeNode } from "../../../draw/Tree";
import type { TreeLayout } from "../../../draw/tree-layout";
import type { Choice, Contender } from "../../../generated";
import { useLinks } from "../../../state/links";
import { clamp, classes, formatApart, formatRows, type Role, roleClass } from "../../../ui/format";
import { NO_TAB_STOP, useSize } from "../../../ui/hooks";
import {
  type ChoiceBox,
  LINE,
  layoutChoices,
  levelsOf,
  NOTE_TYPE,
  nameOf,
  stepsOf,
  symbolOf,
  TITLE_TYPE,
} from "./choice-layout";

const idOf = ({ kind, relations }: Choice) => `${kind} ${relations.join()}`;

/** The cheaper plan is `kept`. The chosen one is to blame if it is not that. */
function standing({ isChosen, ratio }: Contender, isMistake: boolean): { role?: Role; words: string } {
  if (isChosen) return { role: isMistake ? "bad" : "kept", words: "chosen" };
  if (ratio === 0) return { role: "kept", words: "costs nothing" };
  const [one, times] = formatApart(1, Math.max(ratio, 1 / ratio));
  if (one === times) return { words: "the same cost" };
  return isMistake ? { role: "kept", words: `${times}× cheaper` } : { words: `${times}× the cost` };
}

export function Contenders({ sides }: { sides: Contender[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const layouts = useMemo(
    () =>
      layoutChoices(
        sides.map(({ root }) => root),
        room,
      ),
    [sides, room],
  );
  const isMistake = sides.some(({ ratio }) => ratio < 1 - 1e-9);
  return (
    <div class="contenders" style={{ "--levels": Math.max(...sides.map(({ root }) => levelsOf(root))) }}>
      {sides.map((side, index) => {
        const { role, words } = standing(side, isMistake);
        const tree = layouts?.trees[index];
        return (
          <section
            key={index}
            class={classes("contender", side.isChosen && "chosen", roleClass(role))}
            aria-label={side.title}
          >
            <div class="contender-header">
              <h3>{side.title}</h3>
              <span>{words}</span>
            </div>
            <div ref={index === 0 ? frame : undefined} class="contender-tree">
              {tree && <Picture label={side.title} tree={tree} scale={layouts.scale} />}
              {!tree && room.width > 0 && <List side={side} role={role} />}
            </div>
          </section>
        );
      })}
    </div>
  );
}

interface PictureProps {
  label: string;
  tree: TreeLayout<ChoiceBox>;
  scale: number;
}

function Picture({ label, tree: { width, height, places }, scale }: PictureProps) {
  const links = useLinks();
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset
    <svg
      role="group"
      aria-label={`Plan: ${label}`}
      viewBox={`0 0 ${width} ${height}`}
      width={width * scale}
      height={height * scale}
    >
      {places.map(({ box, parent, x, y }) => {
        const above = places.find((place) => place.box === parent);
        if (!above) return null;
        const [top, bottom] = [above.y + above.box.height / 2 - 7, y - box.height / 2 + 3];
        const [start, middle] = [above.x + clamp(x - above.x, -5, 5), (top + bottom) / 2];
        return (
          <path
            key={idOf(box.choice)}
            class={classes("choice-edge", box.choice.differs && "differs")}
            d={`M${start} ${top}C${start} ${middle} ${x} ${middle} ${x} ${bottom}`}
            stroke-width={clamp(1.5 + 1.4 * Math.log10(1 + box.choice.rows), 1.5, 11).toFixed(1)}
          />
        );
      })}
      {places.map(({ box: { choice, shape, title, notes, width, height }, x, y }) => {
        const baseline = TITLE_TYPE / 3 - (LINE * notes.length) / 2;
        return (
          <g
            key={idOf(choice)}
            transform={`translate(${x} ${y})`}
            {...links.props({ relations: choice.relations }, "choice", choice.differs && "differs")}
            {...NO_TAB_STOP}
          >
            <title>{`${choice.relations.join(", ")}: ${formatRows(choice.rows)}`}</title>
            <rect
              x={-width / 2}
              y={-height / 2}
              width={width}
              height={height}
              rx={shape === "table" ? 7 : 16}
            />
            <text class="title" y={baseline} font-size={TITLE_TYPE}>
              {title}
            </text>
            {notes.map((note, line) => (
              <text key={line} y={baseline + LINE * (line + 1)} font-size={NOTE_TYPE}>
                {note}
              </text>
            ))}
          </g>
        );
      })}
    </svg>
  );
}

/** For plans that are too large to be read as pictures. */
function List({ side, role }: { side: Contender; role: Role | undefined }) {
  const root = useMemo(() => {
    const toNode = (choice: Choice): TreeNode => ({
      id: idOf(choice),
      title: [choice.inputs.length === 0 ? nameOf(choice) : symbolOf(choice), choice.method].join(" ").trim(),
      details: stepsOf(choice),
      rows: choice.rows,
      role: choice.differs ? (role ?? "changed") : null,
      link: { relations: choice.relations },
      children: choice.inputs.map(toNode),
    });
    return toNode(side.root);
  }, [side.root, role]);
  return <Tree label={`Plan: ${side.title}`} root={root} firstJoinFirst />;
}
