// Sorting and filtering the table of students. Without this, the table is whole and in order of name.
const filters = document.querySelector(".filters");
const body = document.querySelector(".roster tbody");
const collator = new Intl.Collator(undefined, { numeric: true });
const folding = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const rows = [...body.rows].map((element) => {
  const cells = [...element.cells].map((cell) => (cell.querySelector("a") ?? cell).textContent);
  return {
    element,
    values: [...cells.slice(0, -1), Number(element.lastElementChild.dataset.score)],
    text: folding(cells.slice(0, -1).join(" ")),
    lost: element.dataset.lost.split(" "),
  };
});

function filter() {
  const { text, criterion, shown } = filters.elements;
  const wanted = folding(text.value).split(/\s+/);
  for (const row of rows) {
    const fits = wanted.every((word) => row.text.includes(word));
    row.element.hidden = !fits || (criterion.value !== "" && !row.lost.includes(criterion.value));
  }
  shown.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length}`;
}

function sort(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  document.querySelector("[aria-sort]").removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  rows.sort((a, b) => sign * compare(a.values[header.cellIndex], b.values[header.cellIndex]));
  body.replaceChildren(...rows.map((row) => row.element));
}

for (const header of document.querySelectorAll(".roster th")) header.addEventListener("click", () => sort(header));
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.hidden = false;
filter();
