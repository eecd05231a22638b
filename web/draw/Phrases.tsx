import { phrasesOf } from "./text";

/** Text that wraps between its conditions, and inside one only if it must. */
export function Phrases({ text }: { text: string }) {
  return phrasesOf(text).flatMap((phrase, index) => [
    index > 0 && " ",
    <span key={index} class="phrase">
      {phrase}
    </span>,
  ]);
}
