import { useMemo } from "preact/hooks";
import { Button } from "./controls";
import { classes } from "./format";

const OUTLINES = {
  join: "M2 3.5v9l12-9v9z",
  down: "M4.5 6.5 8 10l3.5-3.5",
  up: "M4.5 9.5 8 6l3.5 3.5",
  right: "M6.5 4.5 10 8l-3.5 3.5",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3.5 8.5l3 3 6-7",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  expand: "M9.5 2.5h4v4M13.5 2.5 9.5 6.5M6.5 13.5h-4v-4M2.5 13.5l4-4",
  shrink: "M13 6.5H9.5V3M9.5 6.5l4-4M3 9.5h3.5V13M6.5 9.5l-4 4",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  settings: "M2 4.5h7M12 4.5h2M2 11.5h2M7 11.5h7M10.5 2.5v4M5.5 9.5v4",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7z",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
  more: "M3 8h.01M8 8h.01M13 8h.01M3.3 8h.01M8.3 8h.01M13.3 8h.01",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  details: "M2.5 4h11M2.5 8h7M2.5 12h9",
  grip: "M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3",
  bookmark: "M4 2.5h8v11L8 10.5l-4 3z",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.6 2.2C8.4 8.1 8 8.6 8 9.5M8 12.8h.01",
};

const SOLIDS = {
  first: "M3.5 3.5v9M12.5 4v8L6 8z",
  previous: "M11 4v8L4.5 8z",
  next: "M5 4v8l6.5-4z",
  last: "M12.5 3.5v9M3.5 4v8L10 8z",
  pause: "M4.5 4h1.5v8H4.5zM10 4h1.5v8H10z",
};

const PATHS = { ...OUTLINES, ...SOLIDS };
export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return useMemo(
    () => (
      <svg
        class={classes("icon", name in SOLIDS && "solid")}
        width={size}
        height={size}
        viewBox="0 0 16 16"
        aria-hidden="true"
      >
        <path d={PATHS[name]} />
      </svg>
    ),
    [name, size],
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  class?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export function IconButton({ icon, label, pressed, class: style = "quiet", ...rest }: IconButtonProps) {
  return (
    <Button class={style} title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </Button>
  );
}
