// Ties links, buttons and forms to the other modules.
import { currentLine, jumpTo, restore, selectLine } from "./cursor.js";
import { closeEditor, commentOnLine, holdsDraft, openEditor, reopenEditor } from "./editor.js";
import "./keyboard.js";
import { isBusy, placeRemarks, send, undo, visit } from "./requests.js";

const YEAR = 365 * 24 * 60 * 60;
let fileName;

// A cookie outlasts the port, which changes with each run.
function remember(name, value) {
  document.cookie = `evenhand-${name}=${encodeURIComponent(value)}; path=/; max-age=${YEAR}; samesite=strict`;
  visit(location.href);
}

const BUTTONS = {
  undo,
  cancel: closeEditor,
  back: () => history.back(),
  help: () => document.getElementById("keys").showModal(),
  hide: (button) => remember("hide", button.value),
};

addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href]:not([target])");
  const button = target.closest("button");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    link.blur();
    fileName = currentLine()?.closest(".file")?.dataset.name ?? fileName;
    if (link.getAttribute("href").startsWith("#")) jumpTo(document.getElementById(link.hash.slice(1)));
    else if (!holdsDraft()) visit(link.href);
  } else if (button?.dataset.edit) {
    openEditor(button.closest("[id]"), JSON.parse(button.dataset.edit));
  } else if (button && button.id in BUTTONS) {
    if (["cancel", "help"].includes(button.id) || !holdsDraft()) BUTTONS[button.id](button);
  } else if (target.closest("#work .line") && getSelection().isCollapsed) {
    selectLine(target.closest(".line"));
    if (!target.closest("code")) commentOnLine();
  }
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  if (form.id !== "editor" && holdsDraft()) return;
  if (form.id === "marker") return remember("marker", form.elements.marker.value);
  const fields = new FormData(form, event.submitter);
  const isDeduction = ["toggle", "define"].includes(fields.get("action"));
  if (isDeduction && document.getElementById("at-line").checked && currentLine()?.matches(".line")) {
    fields.set("file", currentLine().closest(".file").dataset.file);
    fields.set("line", currentLine().dataset.line);
  }
  send(fields, { waiting: form.dataset.waiting, onFailure: form.id === "editor" ? reopenEditor : undefined });
});

// A score is also saved when its field is left, so that nothing typed is lost.
addEventListener("change", ({ target }) => {
  if (target.matches("[data-saves]") && !isBusy() && target.value !== target.defaultValue) target.form.requestSubmit();
});

addEventListener("input", ({ target }) => {
  if (target.id !== "search") return;
  const wanted = target.value.toLowerCase();
  currentLine()?.classList.remove("cursor");
  for (const row of document.querySelectorAll("#students tbody tr")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
});

addEventListener("beforeunload", (event) => {
  if (holdsDraft()) event.preventDefault();
});

addEventListener("shown", ({ detail }) => restore(detail.isSame, fileName));
placeRemarks();
restore(false);
