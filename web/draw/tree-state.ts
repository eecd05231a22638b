// What the user has set in each drawing. A drawing is known by its label.

import * as v from "valibot";
import { type Field, field } from "../state/field";
import { useField } from "../state/hooks";

const byLabel = <T>(name: string, schema: v.GenericSchema<unknown, T>) =>
  field<Record<string, T>>(name, v.record(v.string(), schema), {});

const choices = v.record(v.string(), v.boolean());

export const FORM = byLabel("tree.form", v.picklist(["tree", "list"]));
export const OPEN = byLabel("tree.open", choices);
export const DETAILED = byLabel("tree.detailed", choices);
export const ZOOM = byLabel("drawing.zoom", v.pipe(v.number(), v.minValue(0.02), v.maxValue(4)));

/** One drawing's part of a field. Setting it to `undefined` takes it out of the document. */
export function useOwn<T>(of: Field<Record<string, T>>, label: string) {
  const [{ [label]: own, ...others }, setAll] = useField(of);
  const setOwn = (value: T | undefined) =>
    setAll(value === undefined ? others : { ...others, [label]: value });
  return [own, setOwn] as const;
}
