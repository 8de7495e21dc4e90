// Keyboard review, focus, and keeping what a person is typing. Every page also works without this file.
"use strict";

const FIELDS = "input:not([type=hidden]), textarea, select";
const DOUBLE_PRESS_MS = 400;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const element = (tag, fields) => Object.assign(document.createElement(tag), fields);
let decidedAt = null; // The position of the finding that was just decided.
let beforeUndo = null; // The findings shown at an undo, until its own comes back from the checks.
let sentWords = null; // What was typed in the form that was just sent, and where.
let wasOn = null; // The finding that had the focus before the page was refreshed.
let keyDown = null; // The key whose press is being handled.
let keyTimer = null;

function focusOn(target) {
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}

function showPassages() {
  for (const box of all(".captured.scrolls")) {
    const cited = box.querySelector(".cited mark") ?? box.querySelector(".cited");
    if (cited && !box.scrollTop) box.scrollTop = cited.offsetTop - box.clientHeight / 4;
  }
}

function say(text, tone) {
  const notice = element("p", { className: `notice ${tone}`, textContent: text, tabIndex: -1 });
  document.getElementById("messages").replaceChildren(notice);
  return notice;
}

function openPrompt(prompt) {
  all(".ask[open]", prompt.parentElement).forEach((other) => (other.open = other === prompt));
  prompt.open = true;
  const field = prompt.querySelector("[type=radio]") ?? prompt.querySelector("textarea") ?? prompt.querySelector(FIELDS);
  focusOn(field);
  if (field?.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
}

function promptInUse() {
  return document.activeElement.closest("#desk .ask[open]") ?? document.querySelector("#desk .ask[open]");
}

// The key that sent a form is spent until just after the answer, so that a doubled press decides one thing.
function releaseKeySoon() {
  clearTimeout(keyTimer);
  keyTimer = setTimeout(() => delete document.body.dataset.spentKey, DOUBLE_PRESS_MS);
}

document.addEventListener("click", (event) => {
  const prompt = event.target.closest(".ask > summary")?.parentElement;
  if (event.detail > 1 && event.target.closest("form button, .ask > summary")) {
    event.preventDefault(); // The second half of a double click, which may have landed on the next card.
  } else if (prompt && !prompt.open) {
    event.preventDefault();
    openPrompt(prompt);
  }
});

document.addEventListener("keyup", () => (keyDown = null));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const prompt = target.closest(".ask[open]");
  const card = target.closest(".card");
  const confirms = key === "Enter" && !event.shiftKey;
  const doubled = event.repeat || key === document.body.dataset.spentKey;
  keyDown = key;
  if (prompt && key === "Escape") {
    prompt.open = false;
    focusOn(card ?? prompt.querySelector("summary"));
    if (prompt.querySelector(".news")) htmx.trigger("[data-poll]", "refresh");
  } else if (prompt && confirms && target.matches("textarea")) {
    if (!doubled) target.form.requestSubmit(target.form.querySelector("button"));
  } else if (doubled && (confirms || key === " ") && target.matches("button")) {
    // Ignored: the focus has moved on to another button.
  } else if (target.matches(FIELDS) || !/^[a-z1-9]$/.test(key)) {
    return;
  } else if (key === "j" || key === "k") {
    const stops = all(".card, #approve").sort((a, b) => (a.id === "approve") - (b.id === "approve"));
    const here = stops.indexOf(card ?? target);
    focusOn(stops[here < 0 ? 0 : here + (key === "j" ? 1 : -1)]);
    document.querySelector("#messages .moved")?.remove();
  } else if (!doubled && !target.matches(".moved")) {
    const wanted = `[data-key="${key}"]`;
    (card?.querySelector(wanted) ?? document.querySelector(`:is(#undo, #harmless)${wanted}`))?.click();
  }
  event.preventDefault();
});

document.addEventListener("htmx:configRequest", ({ detail: { elt, headers } }) => {
  const prompt = elt.matches("[data-poll]") && promptInUse();
  if (prompt) headers["Proofdesk-Typing"] = prompt.closest("[data-sentence]")?.dataset.sentence ?? "piece";
});

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  if (!elt.matches("form")) return;
  const card = elt.closest(".card");
  const words = elt.querySelector("textarea")?.value;
  decidedAt = card ? all(".card").indexOf(card) : elt.closest(".together") ? 0 : null;
  beforeUndo = elt.matches(".last-decision") ? all(".card").map((each) => each.dataset.finding) : null;
  sentWords = card && words ? { words, sentence: card.dataset.sentence, key: elt.previousElementSibling.dataset.key } : null;
  clearTimeout(keyTimer);
  if (keyDown) document.body.dataset.spentKey = keyDown;
});

document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig } }) => {
  if (requestConfig.elt.matches("form")) releaseKeySoon();
});

function showNews(prompt, lines) {
  const box = prompt.querySelector(".news") ?? element("div", { className: "notice news", role: "alert" });
  const told = all("p", box).map((line) => line.textContent);
  const news = ["This changed while you were typing. Your text is kept.", ...lines];
  box.append(...news.filter((line) => !told.includes(line)).map((textContent) => element("p", { textContent })));
  if (!box.isConnected) prompt.append(box);
}

// A poll takes away nothing that somebody is typing or has opened. If it would, the page stays as they saw it,
// and the server goes on judging what they send against that.
document.addEventListener("htmx:beforeSwap", (event) => {
  wasOn = document.activeElement.closest(".card")?.dataset.finding;
  if (!event.detail.requestConfig.elt.matches("[data-poll]") || !event.detail.shouldSwap) return;
  const incoming = new DOMParser().parseFromString(event.detail.serverResponse, "text/html");
  const survives = (used) => {
    const kept = used.closest("[hx-preserve]");
    return kept && (incoming.getElementById(kept.id) || !used.closest(".ask"));
  };
  const [prompt, news] = [promptInUse(), all("#news p", incoming).map((line) => line.textContent)];
  if (prompt && news.length) showNews(prompt, news);
  const inUse = all("#desk details[open], #desk :is(input, textarea, select):focus");
  if (!incoming.getElementById("desk") || !inUse.every(survives)) event.preventDefault();
});

// Words that were refused go back into the same box, on the sentence's new card.
function retype({ words, sentence, key }) {
  const prompt = document.querySelector(`.card[data-sentence="${sentence}"] .ask > [data-key="${key}"]`)?.parentElement;
  if (!prompt) return;
  prompt.querySelector("textarea").value = words;
  openPrompt(prompt);
}

document.addEventListener("htmx:afterSwap", ({ target, detail: { requestConfig } }) => {
  if (target.id !== "desk") return;
  showPassages();
  const cards = all(".card");
  const waiting = (card) => !card.matches(".out");
  const refused = requestConfig.elt.matches("form") && document.querySelector("#messages .error");
  const restored = beforeUndo && cards.find((card) => !beforeUndo.includes(card.dataset.finding));
  const same = cards.find((card) => card.dataset.finding === wasOn);
  if (requestConfig.elt.matches(".sentence")) {
    document.querySelector(".panel.open").focus({ preventScroll: true });
  } else if (refused) {
    if (!document.activeElement.closest(".card")) Object.assign(refused, { tabIndex: -1 }).focus();
    if (sentWords) retype(sentWords);
  } else if (restored && !document.activeElement.matches(FIELDS)) {
    focusOn(restored);
    beforeUndo = null;
  } else if (decidedAt !== null) {
    focusOn(cards.slice(decidedAt).find(waiting) ?? cards.find(waiting) ?? document.getElementById("approve"));
  } else if (document.activeElement !== document.body) {
    // The focus is where its owner put it.
  } else if (wasOn && !same) {
    // Never onto another finding, where the next key would decide something unread.
    say("The finding that you were on has changed or been decided. Press j to go on.", "moved").focus();
  } else {
    (same ?? cards.find(waiting))?.focus({ preventScroll: true });
  }
  decidedAt = sentWords = null;
});

document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (elt.matches("[data-poll]")) return;
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  decidedAt = null;
  say(page.getElementById("refusal")?.textContent ?? `The server answered ${xhr.status}. Try again.`, "error");
});

document.addEventListener("htmx:sendError", ({ detail: { elt } }) => {
  if (elt.matches("[data-poll]")) return;
  decidedAt = null;
  say("Proofdesk could not be reached. What you typed is still here.", "error");
});

showPassages();
document.querySelector(".sentence[aria-current]")?.scrollIntoView({ block: "center" });
document.querySelector(".card:not(.out)")?.focus({ preventScroll: true });
