// The page's controls, and what each sets going.

import { ask } from "./api.js";
import { $, showProblem } from "./dom.js";
import * as library from "./library.js";
import { checkOwn } from "./own.js";
import { clearTitles, suggest } from "./titles.js";

const mode = () => document.querySelector("[name=mode]:checked").value;

function setMode(chosen) {
  document.querySelector(`[name=mode][value=${chosen}]`).checked = true;
  for (const part of document.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== chosen;
  showProblem();
}

function constraints() {
  if (!$("words").validity.valid) throw new Error("The most words must be a whole number from 1 to 200.");
  return {
    model: $("model").value || undefined,
    style: $("style").value || undefined,
    case: $("case").value || undefined,
    max_words: Number($("words").value) || undefined,
    include: $("include").value.split(/[,;，]/).map(term => term.trim()).filter(Boolean),
  };
}

// One thing at a time, with whatever goes wrong shown on the page.
let queue = Promise.resolve();
function attempt(work) {
  queue = queue.then(async () => {
    $("go").ariaDisabled = "true";
    showProblem();
    try {
      await work();
    } catch (error) {
      showProblem(error.message);
    }
    $("go").ariaDisabled = null;
  });
}

async function openManuscript(file) {
  $("source").textContent = `Reading ${file.name}…`;
  let records;
  try {
    records = await ask("read", { form: { file } });
  } finally {
    $("source").textContent = "";
  }
  if (records.length > 1) {
    library.chooseLibrary(file);
    return setMode("library");
  }
  const [{ title, text, notes } = { notes: [] }] = records;
  if (!text) throw new Error([`No text was found in ${file.name}.`, ...notes].join(" "));
  $("text").value = text;
  $("own").value = title;
  $("source").textContent = [`Read from ${file.name}.`, ...notes].join(" ");
  await Promise.all([suggest(constraints()), checkOwn()]);
}

function take(file) {
  if (file) attempt(() => mode() === "text" ? openManuscript(file) : library.chooseLibrary(file));
}

$("mode").addEventListener("change", () => setMode(mode()));
$("ask").addEventListener("submit", event => {
  event.preventDefault();
  if ($("go").ariaDisabled) return;
  attempt(() => mode() === "text" ? Promise.all([suggest(constraints()), checkOwn()]) : library.startLibrary(constraints()));
});
$("text").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("ask").requestSubmit();
});
$("text").addEventListener("input", () => {
  $("source").textContent = "";
  if (!$("text").value) clearTitles();
});

let typing;
$("own").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(checkOwn, 600);
});
$("own-form").addEventListener("submit", event => {
  event.preventDefault();
  checkOwn();
});

for (const name of ["manuscript", "library"]) {
  $(`choose-${name}`).addEventListener("click", () => $(name).click());
  $(name).addEventListener("change", () => {
    take($(name).files[0]);
    $(name).value = "";
  });
}
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name !== "drop") return;
    if (event.dataTransfer.files.length > 1) showProblem("Drop one file at a time. A LaTeX project can be a zip.");
    else take(event.dataTransfer.files[0]);
  });
}
$("download").addEventListener("click", () => attempt(library.downloadLibrary));
$("delete").addEventListener("click", () => attempt(library.deleteLibrary));

setMode(library.hasLibrary() ? "library" : "text");
attempt(async () => {
  const models = await ask("models");
  for (const { name, description } of models) {
    $("model").append(Object.assign(new Option(name, name), { title: description }));
  }
  if (models.some(({ kind }) => kind === "prompted")) {
    document.querySelector("footer").append(" A prompted model sends it on to that model's own server.");
  }
  library.followLibrary();
});
