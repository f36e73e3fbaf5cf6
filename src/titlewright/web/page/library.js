// A library on the server: starting it, following it, and fetching the result.

import { ask, call } from "./api.js";
import { $, element, showProblem, showState } from "./dom.js";

const EMPTY = $("library-state").textContent;
const count = number => number.toLocaleString("en");
let chosen, job;

export const hasLibrary = () => Boolean(sessionStorage.getItem("library"));

export function chooseLibrary(file) {
  chosen = file;
  $("library-name").textContent = file.name;
}

export async function startLibrary(constraints) {
  if (!chosen) throw new Error("Drop a library, or choose one, first.");
  if (job && job.state !== "done") throw new Error("Stop the library that is running first.");
  if (job && !job.fetched && !confirm(`${job.name} hasn't been downloaded. Delete it?`)) return;
  await deleteLibrary();
  const text_column = $("column").value.trim() || undefined;
  const form = { file: chosen, text_column, fill_missing: $("fill").checked, fast: $("fast").checked };
  showState("library-state", `Sending ${chosen.name}…`, true);
  try {
    sessionStorage.setItem("library", (await ask("libraries", { form: { ...form, ...constraints } })).id);
  } catch (error) {
    show();
    throw error;
  }
  $("progress-heading").focus();
  followLibrary();
}

// It goes on after a reload, and after the server was out of reach for a while.
export async function followLibrary() {
  const id = sessionStorage.getItem("library");
  const isCurrent = () => sessionStorage.getItem("library") === id;
  let unreachable = false;
  while (id && isCurrent()) {
    try {
      const found = await ask(`libraries/${id}`);
      if (!isCurrent()) return;
      if (unreachable) showProblem();
      unreachable = false;
      if (found.state === "failed") return deleteLibrary().finally(() => showProblem(found.error));
      show(found);
      if (found.state === "done") return;
    } catch (error) {
      if (!isCurrent()) return;
      showProblem(error.message);
      if (error.status) return forget();
      unreachable = true;
    }
    await new Promise(resolve => setTimeout(resolve, 700));
  }
}

export async function downloadLibrary() {
  const link = element("a", "");
  link.href = URL.createObjectURL(await (await call(`libraries/${job.id}/result`)).blob());
  link.download = job.name;
  link.click();
  job.fetched = true;
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function deleteLibrary() {
  const id = sessionStorage.getItem("library");
  forget();
  if (!id) return;
  await call(`libraries/${id}`, { method: "DELETE" }).catch(error => {
    if (error.status !== 404) throw error;
  });
}

function forget() {
  sessionStorage.removeItem("library");
  show();
}

function show(found) {
  job = found;
  const isDone = job?.state === "done";
  showState("library-state", job ? describe(job) : EMPTY, Boolean(job) && !isDone);
  $("progress").hidden = $("delete").hidden = !job;
  $("download").hidden = !isDone;
  $("delete").textContent = isDone ? "Delete from the server" : "Stop";
  if (job?.total) Object.assign($("progress"), { max: job.total, value: job.done });
  else $("progress").removeAttribute("value");
}

function describe({ state, name, done, total, counts: { ok = 0, skipped = 0, failed = 0 } }) {
  if (state === "waiting") return "Waiting for another library to finish…";
  if (state === "done") {
    return `${name} is ready: ${count(ok)} titled, ${count(skipped)} skipped, ${count(failed)} failed.`;
  }
  return total === null ? "Counting the records…" : `${count(done)} of ${count(total)} records done`;
}
