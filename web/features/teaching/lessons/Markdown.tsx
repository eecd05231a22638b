// Markdown's tokens as elements. No HTML is passed through, so a lesson from anyone is safe to open.

import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { findTerms, type TermName } from "../../../ui/glossary";
import { pressable } from "../../../ui/hooks";
import { withTerms } from "../../../ui/Term";
import { splitAtFacts } from "./parse";

/** The first lessons teach these, and the rest use them in every line. */
const EVERYDAY: TermName[] = [
  "join",
  "scan",
  "cost",
  "estimate",
  "operator",
  "edge",
  "query graph",
  "relation",
  "statistics",
  "pair",
  "domain",
  "page",
  "pushdown",
  "aggregate",
];

interface MarkdownProps {
  tokens: Token[];
  /** Whether terms of art are explained where they first occur. */
  explains: boolean;
  /** The text for a `{{fact}}`. */
  fact: (expression: string) => ComponentChildren;
  /** Follows a link to `#scenario&step=…`. */
  onShow: (target: string) => void;
  /** The target that the page now shows. */
  followed: string;
}

export function Markdown({ tokens, explains, fact, onShow, followed }: MarkdownProps) {
  const seen = new Set(EVERYDAY);
  const withFacts = (text: string, plain: (text: string) => ComponentChildren = String) =>
    splitAtFacts(text).map((part, index) => (index % 2 ? fact(part) : plain(part)));
  const explained = (text: string) => withTerms(findTerms(text, seen));
  /** Only a paragraph's own words get terms: not those of a link, nor those that the lesson is just defining. */
  function prose(token: Token): ComponentChildren {
    if (explains && token.type === "text") return withFacts(token.text, explained);
    if (token.type === "strong" || token.type === "em") findTerms(token.text, seen);
    return draw(token as MarkedToken);
  }
  const all = (children: Token[] = []): ComponentChildren =>
    children.map((token) => draw(token as MarkedToken));

  const cellsOf = (Cell: "th" | "td", cells: Tokens.TableCell[]) =>
    cells.map(({ align, tokens }, index) => (
      <Cell key={index} class={align ?? undefined}>
        {all(tokens)}
      </Cell>
    ));

  function draw(token: MarkedToken): ComponentChildren {
    switch (token.type) {
      case "paragraph":
        return <p>{token.tokens.map(prose)}</p>;
      case "heading":
        return <h4>{all(token.tokens)}</h4>;
      case "strong":
        return <strong>{all(token.tokens)}</strong>;
      case "em":
        return <em>{all(token.tokens)}</em>;
      case "codespan":
        return <code>{withFacts(token.text)}</code>;
      case "code":
        return <pre class="well">{withFacts(token.text)}</pre>;
      case "blockquote":
        return <blockquote class="well">{all(token.tokens)}</blockquote>;
      case "list": {
        const List = token.ordered ? "ol" : "ul";
        return (
          <List>
            {token.items.map((item, index) => (
              <li key={index}>{all(item.tokens)}</li>
            ))}
          </List>
        );
      }
      case "table":
        return (
          <table>
            <thead>
              <tr>{cellsOf("th", token.header)}</tr>
            </thead>
            <tbody>
              {token.rows.map((cells, row) => (
                <tr key={row}>{cellsOf("td", cells)}</tr>
              ))}
            </tbody>
          </table>
        );
      case "link":
        if (token.href.startsWith("#")) {
          const target = token.href.slice(1);
          // A real button could not wrap with its sentence.
          return (
            <span
              class="lesson-link"
              aria-current={target === followed || undefined}
              {...pressable(undefined, () => onShow(target))}
            >
              {all(token.tokens)}
            </span>
          );
        }
        if (!/^https?:/.test(token.href)) return all(token.tokens);
        return (
          <a href={token.href} target="_blank" rel="noreferrer">
            {all(token.tokens)}
          </a>
        );
      case "text":
        return token.tokens ? all(token.tokens) : withFacts(token.text);
      case "br":
        return <br />;
      default:
        return "text" in token ? withFacts(token.text) : null;
    }
  }

  return <>{all(tokens)}</>;
}
