// Keys. Most of them press the visible control that has their `data-key`, so that what is shown is what works.
import { currentLine, moveCriterion, moveFile, moveLine } from "./cursor.js";
import { closeEditor, commentOnLine } from "./editor.js";
import { isBusy, tell } from "./requests.js";

const PAGE = 20; // lines
const COMMANDS = {
  ArrowDown: () => moveLine(1),
  ArrowUp: () => moveLine(-1),
  PageDown: () => moveLine(PAGE),
  PageUp: () => moveLine(-PAGE),
  j: () => moveCriterion(1),
  k: () => moveCriterion(-1),
  "]": () => moveFile(1),
  "[": () => moveFile(-1),
  c: commentOnLine,
  // Words follow these two, and must not be taken for commands where there is nothing to edit, or no criterion.
  e: () => (remarkControl("[data-edit]") ? remarkControl("[data-edit]").click() : commentOnLine()),
  m: () => document.querySelector("[data-key=w]")?.click(),
  x: () => remarkControl("[value=remove]")?.click(),
};
const waiting = [];

const isText = (element) => element.matches("textarea, input:not([type=checkbox])");

// A control of the comment at the cursor, or else of the current criterion's last one.
function remarkControl(selector) {
  const remarks = currentLine()?.nextElementSibling;
  const holder = remarks?.matches(".remarks") && remarks.querySelector(selector) ? remarks : document.querySelector(".criterion.current");
  return [...(holder?.querySelectorAll(`.decision ${selector}`) ?? [])].at(-1);
}

function pressInField(field, { key, shiftKey }) {
  if (key === "Escape") {
    field.form?.reset();
    field.blur();
    closeEditor();
  } else if (key === "Enter" && field.form && !(shiftKey && field.matches("textarea"))) {
    field.form.requestSubmit();
  } else if (field.id === "search" && ["Enter", "ArrowDown"].includes(key)) {
    field.blur();
    moveLine(0);
    if (key === "Enter") currentLine()?.querySelector("a").click();
  } else return false;
  return true;
}

// Whether the key meant something.
function press({ key, shiftKey }) {
  const focused = document.activeElement;
  if (document.querySelector("dialog[open]")) return false;
  if (isText(focused)) return pressInField(focused, { key, shiftKey });
  if (focused.closest("#editor")) return !(focused.matches("button") && key === "Enter") && pressInField(focused, { key, shiftKey });
  if (key === "Enter" && focused.matches("a, button, summary")) return false;
  const name = key.length === 1 ? key.toLowerCase() : key;
  const controls = [...document.querySelectorAll("[data-key]")];
  const control = controls.find((found) => found.dataset.key === name && found.checkVisibility());
  if (key === "Enter" && currentLine()?.matches("tr")) currentLine().querySelector("a").click();
  else if (control && isText(control)) control.select(), control.focus();
  else if (control) control.click();
  else if (name in COMMANDS) COMMANDS[name]();
  else return false;
  return true;
}

// What the browser would have done with a key that had to wait.
function type({ key, shiftKey }) {
  const field = document.activeElement;
  if (!isText(field)) return;
  if (key === "Tab") {
    const fields = [...(field.form?.elements ?? [])].filter((other) => other.checkVisibility());
    fields[fields.indexOf(field) + (shiftKey ? -1 : 1)]?.focus();
  } else if (key === "Backspace") {
    field.value = field.value.slice(0, -1);
  } else if (key.length === 1 || key === "Enter") {
    field.setRangeText(key === "Enter" ? "\n" : key, field.selectionStart, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing) return;
  if (isBusy()) {
    if (!event.repeat) waiting.push(event);
    event.preventDefault();
  } else if (press(event)) event.preventDefault();
});

// After a refusal, the keys that were typed ahead no longer mean what they were meant to.
addEventListener("idle", ({ detail }) => {
  if (!detail.succeeded && waiting.splice(0).length) {
    tell(`${document.getElementById("status").textContent} The keys pressed since were ignored.`, "none");
  }
  while (waiting.length && !isBusy()) {
    const event = waiting.shift();
    if (!press(event)) type(event);
  }
});
