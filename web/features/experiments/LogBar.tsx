import type { ComponentChildren } from "preact";
import { clamp, classes, type Role, roleClass } from "../../ui/format";

interface LogBarProps {
  value: number;
  /** The values of the shortest bar and of the longest. */
  range: readonly [least: number, most: number];
  role?: Role | undefined;
  /** A limit, drawn as a line across the bar's track. */
  mark?: number | undefined;
  /** The value, written out. */
  children: ComponentChildren;
}

/** A number beside a bar on a logarithmic scale. */
export function LogBar({ value, range: [least, most], role, mark, children }: LogBarProps) {
  const isSpread = least > 0 && most > least * 1.001;
  const share = (of: number) => (isSpread ? clamp(Math.log(of / least) / Math.log(most / least), 0, 1) : 0);
  return (
    <span class={classes("log-bar", roleClass(role))}>
      <span>{children}</span>
      <i
        class={classes(!!mark && "marked")}
        style={{ "--share": share(value), "--mark": share(mark ?? 0) }}
      />
    </span>
  );
}
