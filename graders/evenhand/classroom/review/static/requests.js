// Talks to the server. Each answer is a whole page, whose parts take the place of those that are shown.
const status = document.getElementById("status");
const undoable = [];
let workAsSent = document.getElementById("work").outerHTML;

export const isBusy = () => document.body.hasAttribute("aria-busy");

export function tell(message, tone = "note") {
  status.textContent = message;
  status.className = tone;
}

// The address of a screen, at the criterion that is being marked.
function atCriterion(address) {
  const url = new URL(address, location);
  const criterion = new URLSearchParams(location.search).get("criterion");
  if (criterion !== null && !url.searchParams.has("criterion")) url.searchParams.set("criterion", criterion);
  return url;
}

export function placeRemarks() {
  for (const remarks of document.querySelectorAll("#side .remarks")) document.getElementById(remarks.dataset.below).after(remarks);
}

function show(html, address, record) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const screen = page.getElementById("top");
  const isSame = screen.dataset.subject === document.getElementById("top").dataset.subject;
  const scrolled = [...document.querySelectorAll("[data-scrolls]")].map((pane) => [pane.id, pane.scrollTop]);
  history[isSame || !record ? "replaceState" : "pushState"](null, "", address);
  document.title = page.title;
  dispatchEvent(new Event("leaving"));
  // Files that have not changed are not laid out again.
  const work = page.getElementById("work").outerHTML;
  const parts = isSame && work === workAsSent ? ["top", "side"] : ["top", "work", "side"];
  workAsSent = work;
  for (const id of parts) document.getElementById(id).replaceWith(page.getElementById(id));
  for (const old of document.querySelectorAll("#work .remarks")) old.remove();
  placeRemarks();
  if (isSame) for (const [id, top] of scrolled) document.getElementById(id).scrollTop = top;
  if (screen.dataset.undo) undoable.push(screen.dataset.undo);
  document.getElementById("undo").disabled = !undoable.length;
  tell(screen.dataset.message, screen.dataset.tone);
  dispatchEvent(new CustomEvent("shown", { detail: { isSame } }));
}

async function ask(address, options, record) {
  try {
    const response = await fetch(address, options);
    const text = await response.text();
    if (response.headers.get("Content-Type").startsWith("text/html")) show(text, response.url, record);
    else tell(text, "none");
    return response.ok;
  } catch {
    tell(`${options.method ? "Not saved. " : ""}The desk is closed. Run "evenhand review" again, and open its new address.`, "none");
    return false;
  }
}

// Keys that are pressed meanwhile wait for the "idle" event, so that they act on the screen that they were meant for.
async function exclusively(work) {
  if (isBusy()) return false;
  document.body.setAttribute("aria-busy", "true");
  let succeeded = false;
  try {
    succeeded = await work();
  } finally {
    document.body.removeAttribute("aria-busy");
    dispatchEvent(new CustomEvent("idle", { detail: { succeeded } }));
  }
  return succeeded;
}

export function visit(address, record = true) {
  // A click on a link may itself have begun a save, by leaving a field.
  if (isBusy()) addEventListener("idle", ({ detail }) => detail.succeeded && visit(address, record), { once: true });
  else exclusively(() => ask(atCriterion(address), {}, record));
}

// `onFailure` can put back what was typed, since a refusal may come with a new screen.
export function send(fields, { onFailure, waiting = "Saving…" } = {}) {
  const body = new URLSearchParams(fields);
  body.set("version", document.getElementById("top").dataset.version);
  return exclusively(async () => {
    tell(waiting);
    const succeeded = await ask(location.href, { method: "POST", body });
    if (!succeeded) onFailure?.();
    return succeeded;
  });
}

export function undo() {
  const change = undoable.pop();
  const onFailure = () => {
    undoable.push(change);
    document.getElementById("undo").disabled = false; // the screen that came with the refusal saw none left
  };
  if (change) send({ action: "undo", change }, { onFailure });
}

addEventListener("popstate", () => visit(location.href, false));
