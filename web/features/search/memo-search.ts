// The tables that the memo is searched for. They are typed, or clicked in the graph or above the memo's columns.

import * as v from "valibot";
import { field } from "../../state/field";
import type { Session } from "../../state/session";

export const SEARCHED = field("memo.with", v.string(), "");

/** Words are parted by commas or spaces, though an alias may have a space of its own. */
export const wordsOf = (text: string, aliases: string[]) =>
  text
    .split(",")
    .map((part) => part.trim())
    .flatMap((part) => (aliases.includes(part) ? [part] : part.split(/\s+/)))
    .filter(Boolean);

const isSame = (word: string, alias: string) => word.toLowerCase() === alias.toLowerCase();

/** The aliases that the search names in full. */
export function searchedAliases(session: Session, aliases: string[]): string[] {
  const words = wordsOf(session.get(SEARCHED), aliases);
  return aliases.filter((alias) => words.some((word) => isSame(word, alias)));
}

/** Adds a table to the search or takes it out, and selects the set of those that are then searched for. */
export function toggleSearched(session: Session, alias: string, aliases: string[]): void {
  const words = wordsOf(session.get(SEARCHED), aliases);
  const others = words.filter((word) => !isSame(word, alias));
  session.change(() => {
    session.put(SEARCHED, (others.length < words.length ? others : [...words, alias]).join(", "));
    const relations = searchedAliases(session, aliases);
    session.select(relations.length > 0 ? { relations } : undefined);
  });
}
