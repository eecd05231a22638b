// The plain controls, without the markup and the event plumbing that every use would repeat.

import type { ComponentChildren, JSX } from "preact";

/** Unlike a bare `button`, it submits no form. */
export const Button = (props: JSX.IntrinsicElements["button"]) => <button type="button" {...props} />;

interface CheckboxProps {
  checked: boolean | undefined;
  onChange: (checked: boolean) => void;
  class?: string;
  children: ComponentChildren;
}

export function Checkbox({ checked, onChange, class: style, children }: CheckboxProps) {
  return (
    <label class={style}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

interface SelectProps {
  label?: string;
  value: string | number;
  /** Each is its own value, or a value and its title. */
  options: (string | readonly [value: string | number, title: string])[];
  onChange: (value: string) => void;
  class?: string;
}

export function Select({ label, options, onChange, ...rest }: SelectProps) {
  return (
    <select aria-label={label} onChange={(event) => onChange(event.currentTarget.value)} {...rest}>
      {options.map((option) => {
        const [value, title] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {title}
          </option>
        );
      })}
    </select>
  );
}
