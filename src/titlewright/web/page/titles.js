// Suggestions for one text, and what stands behind each.

import { ask } from "./api.js";
import { $, element, showState } from "./dom.js";

const EMPTY = $("titles-state").textContent;

export function clearTitles(state = EMPTY, waiting = false) {
  $("titles").replaceChildren();
  $("notes").textContent = "";
  $("evidence").hidden = true;
  showState("titles-state", state, waiting);
}

export async function suggest(constraints) {
  const text = $("text").value;
  if (!text.trim()) {
    $("text").focus();
    throw new Error("Paste a text, or open a manuscript, first.");
  }
  clearTitles("Reading your text…", true);
  try {
    const { suggestions, notes } = await ask("suggest", { json: { text, ...constraints } });
    if (!suggestions.length) throw new Error(notes.at(-1));
    const titles = suggestions.map(({ title }) => title);
    const evidence = await ask("support", { json: { text, titles } });
    clearTitles("");
    $("titles").append(...suggestions.map((suggestion, i) => item(suggestion, evidence[i])));
    $("notes").textContent = notes.join(" ");
    point($("titles").firstChild, evidence[0]);
    $("titles-heading").focus({ preventScroll: true });
    $("titles").scrollIntoView({ block: "nearest" });
  } catch (error) {
    clearTitles();
    throw error;
  }
}

function item({ title, warnings }, evidence) {
  const shown = element("div", "title", ...marked(evidence.title));
  const button = element("button", "", "Copy");
  const row = element("li", "", element("div", "", shown, element("p", "hint", warnings.join(" "))), button);
  shown.dir = "auto";
  button.setAttribute("aria-label", `Copy: ${title}`);
  button.addEventListener("click", () => copy(title, shown, button));
  for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => point(row, evidence));
  return row;
}

function marked(spans) {
  const tags = { shared: "mark", new: "span" };
  return spans.map(({ text, role }) => role === "plain" ? text : element(tags[role], role, text));
}

function point(row, { title, sentences }) {
  for (const other of $("titles").children) other.classList.toggle("pointed", other === row);
  $("sentences").replaceChildren(...sentences.map(spans => element("p", "", ...marked(spans))));
  const added = title.filter(({ role }) => role === "new").map(({ text }) => text);
  $("new-words").textContent = added.length ? `Not in your text: ${added.join(", ")}.` : "";
  $("evidence").hidden = false;
}

async function copy(title, shown, button) {
  try {
    await navigator.clipboard.writeText(title);
    button.textContent = "Copied";
  } catch { // Over plain HTTP to another machine, a page has no clipboard.
    getSelection().selectAllChildren(shown);
    button.textContent = "Selected";
  }
  setTimeout(() => { button.textContent = "Copy"; }, 2000);
}
