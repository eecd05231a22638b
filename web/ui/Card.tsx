import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { classes } from "./format";

/** What the shell adds to the header of a view's card. */
export const CardChrome = createContext<{ tabs?: ComponentChildren; buttons?: ComponentChildren }>({});

interface CardProps {
  title: string;
  /** Quiet text at the header's right. Where room is short it takes a line of its own, so keep it brief. */
  hint?: ComponentChildren;
  /** Small controls at the header's right. */
  actions?: ComponentChildren;
  class?: string;
  children?: ComponentChildren;
}

/** The frame of a view. Its body is a column that scrolls; a child with class `grow` takes the spare room. */
export function Card({ title, hint, actions, class: style, children }: CardProps) {
  const { tabs, buttons } = useContext(CardChrome);
  return (
    <div class={classes("card", style)}>
      <div class="card-header">
        <h2 class={tabs ? "unseen" : undefined}>{title}</h2>
        {tabs}
        <span class="card-hint">{hint}</span>
        {actions}
        {buttons}
      </div>
      <Scroller class="card-body" label={title}>
        <CardChrome.Provider value={{}}>{children}</CardChrome.Provider>
      </Scroller>
    </div>
  );
}

/** A box that scrolls, by keyboard too. */
export function Scroller(props: { label: string; class?: string; children?: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: only a focused box scrolls by keyboard
    // biome-ignore lint/a11y/useSemanticElements: it is no form's fieldset
    <div class={classes("scroller", props.class)} role="group" aria-label={props.label} tabIndex={0}>
      {props.children}
    </div>
  );
}
