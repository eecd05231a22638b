// A field is one thing that a user can set in a view, such as the memo's order. It lives in the document.

import * as v from "valibot";

export interface Field<T> {
  /** Links hold it, so it never changes once it is released. By custom it begins with its view's id. */
  name: string;
  /** A link may bring anything, so each value is checked against this. */
  schema: v.GenericSchema<unknown, T>;
  initial: T;
  /** It stays when another scenario is opened. Declare such a field in a module that is not loaded lazily. */
  lasting: boolean;
  /** It is never sent: no link, embed or saved page holds it. */
  isPrivate?: boolean;
  /** For the user's own material, which may be private: what Share calls this value, such as "the plan that you pasted". */
  holds?(value: T): string | undefined;
  /** Of such material, the part that its view shows, if that may be less than the whole. The rest is not shared. */
  inUse?(value: T, fields: Record<string, unknown>): T;
}

const declared = new Map<string, Field<unknown>>();

/** Its values must be plain JSON. One that equals `initial` is left out of the document. */
export function field<T>(
  name: string,
  schema: v.GenericSchema<unknown, T>,
  initial: NoInfer<T>,
  options: Partial<Omit<Field<T>, "name" | "schema" | "initial">> = {},
): Field<T> {
  const made = { name, schema, initial, lasting: false, ...options };
  declared.set(name, made);
  return made;
}

export const declaredField = (name: string) => declared.get(name);

export function checkedValue<T>({ schema, initial }: Field<T>, stored: unknown): T {
  if (stored === undefined) return initial;
  const result = v.safeParse(schema, stored);
  return result.success ? result.output : initial;
}

export function lastingFields(fields: Record<string, unknown> = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => declared.get(name)?.lasting));
}

export function checkFields(fields: Record<string, unknown> = {}): void {
  for (const [name, value] of Object.entries(fields)) {
    const result = v.safeParse(declared.get(name)?.schema ?? v.unknown(), value);
    if (!result.success) throw new Error(`“${name}” cannot be read: ${result.issues[0].message}`);
  }
}
