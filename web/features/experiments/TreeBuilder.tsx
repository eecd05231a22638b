import { useRef, useState } from "preact/hooks";
import { useEngine } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";
import { drag } from "../../ui/hooks";

/** A table, or two pieces that have been joined. */
type Piece = string | [Piece, Piece];

function spell(piece: Piece): string {
  if (typeof piece === "string") return piece;
  const [left, right] = piece;
  return `${spell(left)} ⋈ ${typeof right === "string" ? spell(right) : `(${spell(right)})`}`;
}

/** A press that moves less than this many pixels is a click. */
const DRAG_FROM = 5;

/** Joins pieces by dragging one onto another, or by choosing two in turn, until one tree is left. */
export function TreeBuilder({ aliases, onTree }: { aliases: string[]; onTree: (text: string) => void }) {
  const [history, setHistory] = useState<Piece[][]>([]);
  const [picked, setPicked] = useState<number>();
  const [moving, setMoving] = useState<{ index: number; x: number; y: number; over?: number }>();
  const tray = useRef<HTMLDivElement>(null);
  const wasDragged = useRef(false);
  const tables = useEngine("quoteAliases", aliases).value ?? [];
  const pieces: Piece[] = history.at(-1) ?? tables;

  function join(probe: number, build: number) {
    const joined: Piece = [pieces[probe] ?? "", pieces[build] ?? ""];
    const next = pieces.with(probe, joined).toSpliced(build, 1);
    setHistory([...history, next]);
    setPicked(undefined);
    if (next.length === 1) onTree(spell(joined));
  }

  function onPointerDown(start: PointerEvent, index: number) {
    let over: number | undefined;
    wasDragged.current = false;
    const isUnder = ({ clientX: x, clientY: y }: PointerEvent, piece: Element) => {
      const { left, right, top, bottom } = piece.getBoundingClientRect();
      return x >= left && x <= right && y >= top && y <= bottom;
    };
    const onMove = (event: PointerEvent) => {
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      wasDragged.current ||= Math.hypot(x, y) >= DRAG_FROM;
      const found = [...(tray.current?.children ?? [])].findIndex(
        (piece, at) => at !== index && isUnder(event, piece),
      );
      over = found < 0 ? undefined : found;
      if (wasDragged.current) setMoving({ index, x, y, over });
    };
    drag(start, onMove, () => {
      setMoving(undefined);
      if (over !== undefined) join(over, index);
    });
  }

  function onClick(event: MouseEvent, index: number) {
    // A drag ends in a click too; one from the keyboard has no detail.
    if (wasDragged.current && event.detail > 0) return;
    if (picked === undefined || picked === index) setPicked(picked === index ? undefined : index);
    else join(picked, index);
  }

  const rewind = (length: number) => {
    setHistory(history.slice(0, length));
    setPicked(undefined);
  };
  return (
    <div class="stack no-export tree-builder">
      <div ref={tray} class="row well">
        {pieces.map((piece, index) => (
          <Button
            key={spell(piece)}
            class={classes(
              "tree-piece",
              (picked === index || moving?.over === index) && "role-subgraph",
              moving?.index === index && "role-complement",
            )}
            style={
              moving?.index === index ? { translate: `${moving.x}px ${moving.y}px`, zIndex: 1 } : undefined
            }
            aria-pressed={picked === index}
            onPointerDown={(event) => onPointerDown(event, index)}
            onClick={(event) => onClick(event, index)}
          >
            {spell(piece)}
          </Button>
        ))}
      </div>
      <div class="row">
        <span class="note grow">
          Drag one piece onto another, or choose two in turn. The dragged or second one builds.
        </span>
        <Button class="small" disabled={history.length === 0} onClick={() => rewind(-1)}>
          Undo
        </Button>
        <Button class="small" disabled={history.length === 0} onClick={() => rewind(0)}>
          Start again
        </Button>
      </div>
    </div>
  );
}
