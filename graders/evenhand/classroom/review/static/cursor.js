// Where the marker is: the current criterion, and the current line or row.
const all = (selector) => [...document.querySelectorAll(selector)];
let position = -1;
let criterion;

export const currentLine = () => document.querySelector(".cursor");
export const currentCriterion = () => document.querySelector(".criterion.current");

// The line at which the current criterion failed, if it did.
function failingLine() {
  const place = currentCriterion()?.querySelector("a.place");
  return place && document.getElementById(place.hash.slice(1));
}

export function moveCriterion(step) {
  const criteria = all(".criterion");
  criteria[criteria.indexOf(currentCriterion()) + step]?.querySelector(".select").click();
}

const STOP = ".line, #students tbody tr";
const stops = () => all(`#work :is(${STOP}):not([hidden])`);

export function selectLine(line, block = "nearest") {
  if (!line) return;
  currentLine()?.classList.remove("cursor");
  line.classList.add("cursor");
  position = stops().indexOf(line);
  if (block) line.scrollIntoView({ block });
  const file = line.closest(".file");
  for (const tab of all(".tabs a")) tab.classList.toggle("current", tab.hash === `#${file?.id}`);
}

// A cursor that has been scrolled out of sight starts again from the first line in sight.
export function moveLine(step) {
  const lines = stops();
  if (!lines.length) return;
  const pane = lines[0].closest("[data-scrolls]").getBoundingClientRect();
  const isInSight = (line) => {
    const { top, bottom } = line.getBoundingClientRect();
    return top >= pane.top && bottom <= pane.bottom + 1;
  };
  const index = lines.indexOf(currentLine());
  if (index < 0 || !isInSight(lines[index])) selectLine(lines.find(isInSight) ?? lines[0]);
  else selectLine(lines[Math.max(0, Math.min(lines.length - 1, index + step))]);
}

export function jumpTo(target) {
  if (!target) return;
  selectLine(target.matches(STOP) ? target : target.querySelector(STOP), null);
  target.scrollIntoView({ block: target.matches(".file") ? "start" : "center" });
}

export function moveFile(step) {
  const files = all(".file");
  const index = Math.max(0, files.indexOf(currentLine()?.closest(".file")));
  jumpTo(files.at((index + step) % files.length));
}

// After a save the cursor stays. Otherwise it goes to where this criterion failed, or at another student to the same file.
export function restore(isSame, fileName) {
  const hasMoved = criterion !== currentCriterion()?.dataset.criterion;
  criterion = currentCriterion()?.dataset.criterion;
  if (hasMoved || !isSame) currentCriterion()?.scrollIntoView({ block: "nearest" });
  if (isSame && position >= 0 && !(hasMoved && failingLine())) return selectLine(stops()[position], null);
  position = -1;
  const sameFile = all(".file").find((file) => file.dataset.name === fileName);
  jumpTo(failingLine() ?? sameFile ?? all(".file")[0]);
}
