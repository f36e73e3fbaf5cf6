// Users' text enters the page only as text nodes.

export const $ = id => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function showProblem(message = "") {
  $("problem").textContent = message;
  if (message) $("problem").scrollIntoView({ block: "nearest" });
}

export function showState(id, message, waiting = false) {
  if ($(id).textContent !== message) $(id).textContent = message;
  $(id).classList.toggle("waiting", waiting);
}
