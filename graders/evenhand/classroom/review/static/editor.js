// The one form for a comment, its points and a reusable deduction. It opens beside whatever it is about.
import { currentCriterion, currentLine, moveLine } from "./cursor.js";
import { tell } from "./requests.js";

const editor = document.getElementById("editor");
let anchorId = "";
let opened = ""; // the comment as it was

export function closeEditor() {
  editor.hidden = true;
  document.body.append(editor);
}

function place() {
  const anchor = document.getElementById(anchorId) ?? document.querySelector("main [data-scrolls] > *");
  anchor.after(editor);
  editor.hidden = false;
  editor.scrollIntoView({ block: "nearest" });
  editor.elements.comment.focus();
}

// Whether there are unsaved words, which a new screen would lose. If so, the marker is led back to them.
export function holdsDraft() {
  if (editor.hidden || editor.elements.comment.value === opened) return false;
  tell("Save or cancel this comment first.", "partial");
  editor.elements.comment.focus();
  return true;
}

// `values` are those of the form's fields, and `heading` says what is being written.
export function openEditor(anchor, { heading, ...values }) {
  if (holdsDraft()) return;
  for (const field of editor.querySelectorAll("input:not([type=checkbox]), textarea")) field.value = values[field.name] ?? "";
  editor.elements.reusable.checked = false;
  editor.querySelector(".reuse").hidden = values.action !== "comment" || "decision" in values;
  editor.querySelector("h3").textContent = heading;
  tell(""); // "Saved" would seem to be about this comment
  anchorId = anchor.id;
  opened = editor.elements.comment.value;
  place();
}

// A refused save may have brought a new screen. What was typed is still in the form.
export const reopenEditor = place;

export function commentOnLine() {
  if (!currentLine()) moveLine(0);
  const line = currentLine();
  // With no line to comment on, the words that follow must still not be taken for commands.
  if (!line?.matches(".line")) return document.querySelector("[data-key=w]")?.click();
  const { criterion, title } = currentCriterion().dataset;
  const heading = `Line ${line.dataset.line}. Any points count in: ${title}`;
  openEditor(line, { heading, action: "comment", criterion, file: line.closest(".file").dataset.file, line: line.dataset.line });
}

addEventListener("leaving", closeEditor);
