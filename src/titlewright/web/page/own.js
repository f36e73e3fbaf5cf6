// The findings on the author's own title.

import { ask } from "./api.js";
import { $, element } from "./dom.js";

let latest = 0;

export async function checkOwn() {
  const mine = ++latest;
  const [text, title, model] = [$("text").value, $("own").value, $("model").value || undefined];
  if (!title.trim()) return show([]);
  if (!text.trim()) return show(["Paste a text to check it against."]);
  try {
    const { score, findings, notes } = await ask("check", { json: { text, title, model } });
    const messages = findings.map(({ message }) => message);
    if (mine !== latest) return;
    show(score === null ? notes : messages.length ? messages : ["No findings."], score);
  } catch (error) {
    if (mine === latest) show([error.message]);
  }
}

function show(messages, score = null) {
  $("fit").hidden = score === null;
  if (score !== null) {
    $("fit-meter").value = score;
    $("fit-text").textContent = `${score < 0.5 ? "Fits poorly" : "Fits the text"}: ${score.toFixed(2)} of 1`;
  }
  $("findings").replaceChildren(...messages.map(message => element("li", "", message)));
}
