// What a person sees, as lines of text. It is read from the DOM alone, so it knows nothing of the page's document.

/** Runs in the page. */
function describe(root) {
  // Which rows a long list has drawn depends on its scrolling, which is not kept. Nor is a message that fades.
  const PASSING =
    ".history, .notices, .virtual tbody, .virtual tfoot, .cm-tooltip, [role=tooltip], title, style";
  const STATES = [
    "aria-pressed",
    "aria-current",
    "aria-expanded",
    "aria-valuenow",
    "aria-checked",
    "data-view",
  ];
  // While the input cannot be planned, the views show the last plan, dimmed. It is a leftover, and is not kept.
  const WHILE_FAILED =
    ".header, .rail, .planning-problem, :is([data-view=query], [data-view=schema]) .problem, .cm-content, .guide h3";
  const lines = [];

  function visit(element) {
    if (element.matches(PASSING) || element.matches("option")) return;
    if (getComputedStyle(element).display === "none") return;
    if (element.matches(".cm-content")) {
      // An editor draws only the lines near those in sight.
      lines.push(...[...element.children].slice(0, 12).map((line) => `| ${line.textContent}`));
      return;
    }
    const states = STATES.filter((name) => element.hasAttribute(name)).map(
      (name) => `${name}=${element.getAttribute(name)}`,
    );
    if (element.matches("input[type=checkbox], input[type=radio]")) states.push(`checked=${element.checked}`);
    else if (element.matches("input, select, textarea")) states.push(`value=${element.value}`);
    if (element.matches(".selected")) states.push("selected");
    if (states.length > 0) lines.push(`<${states.join(" ")}>`);
    // Where a column's name breaks depends on how wide the numbers beside it have been.
    if (element.matches(".set-names g")) return lines.push(element.textContent.replaceAll(" ", ""));
    let text = "";
    const flush = () => {
      if (text.trim()) lines.push(text.trim());
      text = "";
    };
    for (const child of element.childNodes) {
      if (child.nodeType === Node.TEXT_NODE) text += child.data;
      else if (child.nodeType === Node.ELEMENT_NODE) {
        flush();
        visit(child);
      }
    }
    flush();
  }

  for (const part of root.querySelector("[data-failed]") ? root.querySelectorAll(WHILE_FAILED) : [root])
    visit(part);
  // No two measurements of a time agree, and one that is too short to measure is not shown.
  return lines.map((line) => line.replace(/<?[\d.,]+ ?(µs|ms|s)\b/g, "")).filter(Boolean);
}

export const screenOf = (page) => page.locator(".planscope").evaluate(describe);
