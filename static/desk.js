// Keyboard review, focus and error messages. Every page also works without this file.
"use strict";

const FIELDS = "input:not([type=hidden]), textarea, select";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
let decidedAt = null; // The position of the finding that was just decided.
let beforeUndo = null; // The findings shown at an undo, until its own comes back from the checks.

function focusOn(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function showPassages() {
  for (const box of all(".captured.scrolls")) {
    const cited = box.querySelector(".cited mark") ?? box.querySelector(".cited");
    if (cited && !box.scrollTop) box.scrollTop = cited.offsetTop - box.clientHeight / 4;
  }
}

function showError(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  document.getElementById("messages").replaceChildren(notice);
}

function openPrompt(prompt) {
  all(".ask[open]", prompt.parentElement).forEach((other) => (other.open = other === prompt));
  prompt.open = true;
  const field = prompt.querySelector(FIELDS);
  focusOn(field);
  if (field?.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
}

document.addEventListener("click", (event) => {
  const prompt = event.target.closest(".ask > summary")?.parentElement;
  if (prompt && !prompt.open) {
    event.preventDefault();
    openPrompt(prompt);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const prompt = target.closest(".ask[open]");
  const card = target.closest(".card");
  if (prompt && key === "Escape") {
    prompt.open = false;
    focusOn(card ?? prompt.querySelector("summary"));
  } else if (prompt && key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    target.form.requestSubmit(target.form.querySelector("button"));
  } else if (target.matches(FIELDS) || !/^[a-z]$/.test(key)) {
    return;
  } else if (key === "j" || key === "k") {
    const stops = all(".card, #approve").sort((a, b) => (a.id === "approve") - (b.id === "approve"));
    const here = stops.indexOf(card ?? target);
    focusOn(stops[here < 0 ? 0 : here + (key === "j" ? 1 : -1)]);
  } else if (!event.repeat) {
    (card?.querySelector(`[data-key=${key}]`) ?? document.querySelector(`#undo[data-key=${key}]`))?.click();
  }
  event.preventDefault();
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  if (!elt.matches("form")) return;
  decidedAt = elt.matches(".card form") ? all(".card").indexOf(elt.closest(".card")) : null;
  beforeUndo = elt.matches(".last-decision") ? all(".card").map((card) => card.id) : null;
});

// A poll must not take away what somebody is typing or has opened. Kept elements look after themselves.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!event.detail.requestConfig.elt.matches("[data-poll]")) return;
  const inUse = all("#desk details[open], #desk :is(input, textarea, select):focus");
  if (inUse.some((element) => !element.closest("[hx-preserve]"))) event.preventDefault();
});

document.addEventListener("htmx:afterSwap", ({ target, detail: { requestConfig } }) => {
  if (target.id !== "desk") return;
  showPassages();
  const cards = all(".card");
  const waiting = (card) => !card.matches(".out");
  const refused = document.querySelector("#messages .error");
  const restored = beforeUndo && cards.find((card) => !beforeUndo.includes(card.id));
  if (requestConfig.elt.matches(".sentence")) {
    document.querySelector(".panel.open").focus({ preventScroll: true });
  } else if (restored && !document.activeElement.matches(FIELDS)) {
    focusOn(restored);
    beforeUndo = null;
  } else if (decidedAt !== null && !(refused && document.activeElement.closest(".card"))) {
    focusOn(cards.slice(decidedAt).find(waiting) ?? cards.find(waiting) ?? document.getElementById("approve"));
  } else if (document.activeElement === document.body && cards.length) {
    cards.find(waiting)?.focus({ preventScroll: true });
  }
  decidedAt = null;
});

document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (elt.matches("[data-poll]")) return;
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  showError(page.getElementById("refusal")?.textContent ?? `The server answered ${xhr.status}. Try again.`);
});

document.addEventListener("htmx:sendError", ({ detail: { elt } }) => {
  if (!elt.matches("[data-poll]")) showError("Proofdesk could not be reached. What you typed is still here.");
});

showPassages();
document.querySelector(".sentence[aria-current]")?.scrollIntoView({ block: "center" });
document.querySelector(".card:not(.out)")?.focus({ preventScroll: true });
