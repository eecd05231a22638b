import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./controls";
import { clamp } from "./format";
import { Icon } from "./Icon";

export interface MenuItem {
  label: string;
  hint?: string;
  /** Items of one group must be neighbours. */
  group?: string;
  checked?: boolean;
  onSelect: () => void;
}

interface MenuProps {
  items: MenuItem[];
  /** The button's content; with `label`, an icon alone. */
  children: ComponentChildren;
  label?: string;
  class?: string;
}

const MARGIN = 8;
const SEARCH_ABOVE = 24;

export function Menu({ items, children, label, class: style }: MenuProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <>
      <Button
        ref={button}
        class={style}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {children}
        {!label && <Icon name="down" size={14} />}
      </Button>
      {open && button.current && <MenuList items={items} anchor={button.current} close={close} />}
    </>
  );
}

function MenuList({ items, anchor, close }: { items: MenuItem[]; anchor: HTMLElement; close: () => void }) {
  const ref = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState("");
  const stops = () => [...(ref.current?.querySelectorAll<HTMLElement>("input, button") ?? [])];

  // It is placed once, when it opens.
  useLayoutEffect(() => {
    const list = ref.current;
    if (!list) return;
    list.showPopover();
    // The anchor's box is in the window's pixels, so a talk's zoom is undone.
    list.style.zoom = String(1 / (anchor.currentCSSZoom ?? 1));
    const box = anchor.getBoundingClientRect();
    const [above, below] = [box.top - 2 * MARGIN, innerHeight - box.bottom - 2 * MARGIN];
    const upward = list.offsetHeight > below && above > below;
    list.style.maxHeight = `${upward ? above : below}px`;
    list.style.top = `${upward ? box.top - 4 - list.offsetHeight : box.bottom + 4}px`;
    list.style.left = `${clamp(box.left, MARGIN, innerWidth - list.offsetWidth - MARGIN)}px`;
    (list.querySelector<HTMLElement>("input, [aria-checked=true]") ?? stops()[0])?.focus();

    const dismiss = (event: Event) => {
      if (!event.composedPath().some((target) => target === list || target === anchor)) close();
    };
    addEventListener("pointerdown", dismiss, true);
    return () => removeEventListener("pointerdown", dismiss, true);
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    const all = stops();
    const at = all.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") all[(at + 1) % all.length]?.focus();
    else if (event.key === "ArrowUp") all.at(at - 1)?.focus();
    else if (event.key === "Enter" && event.target instanceof HTMLInputElement) all[1]?.click();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  }

  const words = search.toLowerCase().split(/\s+/);
  const found = items.filter(({ group = "", label }) =>
    words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside
    <div ref={ref} class="menu" popover="manual" onKeyDown={onKeyDown}>
      {items.length > SEARCH_ABOVE && (
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div role="menu" aria-label={anchor.ariaLabel ?? anchor.textContent ?? undefined}>
        {found.map((item, index) => (
          <Fragment key={`${item.group}/${item.label}`}>
            {item.group && item.group !== found[index - 1]?.group && (
              <div class="menu-group">{item.group}</div>
            )}
            <Button
              {...(item.checked === undefined
                ? { role: "menuitem" }
                : { role: "menuitemradio", "aria-checked": item.checked })}
              onClick={() => {
                close();
                item.onSelect();
              }}
            >
              <span class="grow">
                {item.label}
                {item.hint && <small>{item.hint}</small>}
              </span>
              {item.checked && <Icon name="check" />}
            </Button>
          </Fragment>
        ))}
      </div>
      {found.length === 0 && <p class="menu-group">Nothing matches.</p>}
    </div>
  );
}
