import { useRef, useState } from "preact/hooks";
import { Button } from "../../../ui/controls";
import { classes } from "../../../ui/format";
import { drag } from "../../../ui/hooks";
import type { Join, Piece } from "./pieces";

/** A press that moves less than this many pixels is a click. */
const DRAG_FROM = 5;

interface TreeBuilderProps {
  pieces: Piece[];
  /** The piece that waits for a second one, by its first table. */
  picked: string | undefined;
  onPick: (table: string | undefined) => void;
  onJoin: (join: Join) => void;
}

function isUnder({ clientX: x, clientY: y }: PointerEvent, element: Element): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Joins pieces by dragging one onto another, or by choosing two in turn, until one tree is left. */
export function TreeBuilder({ pieces, picked, onPick, onJoin }: TreeBuilderProps) {
  const [moving, setMoving] = useState<{ piece: Piece; x: number; y: number; over: Piece | undefined }>();
  const tray = useRef<HTMLFieldSetElement>(null);
  const wasDragged = useRef(false);
  const waiting = pieces.find(({ first }) => first === picked);

  function join(probe: Piece, build: Piece) {
    // The second piece's button is about to go, and the focus must not go with it.
    (tray.current?.children[pieces.indexOf(probe)] as HTMLElement | undefined)?.focus();
    onJoin([probe.first, build.first]);
  }

  function onPointerDown(start: PointerEvent, piece: Piece) {
    let over: Piece | undefined;
    wasDragged.current = false;
    const onMove = (event: PointerEvent) => {
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      wasDragged.current ||= Math.hypot(x, y) >= DRAG_FROM;
      const buttons = [...(tray.current?.children ?? [])];
      over = pieces[buttons.findIndex((button, at) => pieces[at] !== piece && isUnder(event, button))];
      if (wasDragged.current) setMoving({ piece, x, y, over });
    };
    drag(start, onMove, () => {
      setMoving(undefined);
      if (over) join(over, piece);
    });
  }

  function onClick(event: MouseEvent, piece: Piece) {
    // A drag ends in a click too; one from the keyboard has no detail.
    if (wasDragged.current && event.detail > 0) return;
    if (waiting && waiting !== piece) join(waiting, piece);
    else if (pieces.length > 1) onPick(waiting ? undefined : piece.first);
  }

  return (
    <fieldset ref={tray} class="row well" aria-label="Pieces to join">
      {pieces.map((piece) => {
        const moved = moving?.piece.first === piece.first ? moving : undefined;
        const isTarget = piece === waiting || piece.first === moving?.over?.first;
        return (
          <Button
            key={piece.first}
            class={classes("tree-piece", isTarget && "role-subgraph", moved && "role-complement")}
            style={moved && { translate: `${moved.x}px ${moved.y}px`, zIndex: 1 }}
            aria-pressed={piece === waiting}
            onPointerDown={(event) => onPointerDown(event, piece)}
            onClick={(event) => onClick(event, piece)}
          >
            {piece.text}
          </Button>
        );
      })}
    </fieldset>
  );
}
