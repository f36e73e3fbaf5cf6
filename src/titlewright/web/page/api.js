// Calls to the server. A refusal is thrown as an Error with its message and status.

import { $ } from "./dom.js";

export async function call(path, { json, form, method } = {}) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (json) headers["Content-Type"] = "application/json";
  const body = json ? JSON.stringify(json) : form && formData(form);
  let response;
  try {
    response = await fetch(`v1/${path}`, { method: method ?? (body ? "POST" : "GET"), headers, body });
  } catch {
    throw new Error("The server doesn't answer. Is it still running?");
  }
  if (response.status === 401 && await askForToken(Boolean(token))) {
    return call(path, { json, form, method });
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const error = new Error(detail ?? `The server answered with an error (${response.status}).`);
  throw Object.assign(error, { status: response.status });
}

export const ask = async (path, request) => (await call(path, request)).json();

function formData(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const each of [value ?? []].flat()) data.append(name, each);
  }
  return data;
}

function askForToken(wasWrong) {
  const dialog = $("sign-in");
  if (wasWrong) $("token-hint").textContent = "That token is not the right one.";
  $("token").value = dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise(resolve => dialog.addEventListener("close", () => {
    if (dialog.returnValue) sessionStorage.setItem("token", $("token").value.trim());
    resolve(Boolean(dialog.returnValue));
  }, { once: true }));
}
