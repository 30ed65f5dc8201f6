const table = document.querySelector("table.students");
const body = table.tBodies[0];
const search = document.querySelector(".search input");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
// "jose" finds "José".
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...body.rows].map((row) => ({
  row,
  words: fold([0, 1, 4].map((column) => row.cells[column].textContent).join(" ")),
}));

function show() {
  const wanted = fold(search.value).split(/\s+/);
  const found = students.filter(({ words }) => wanted.every((word) => words.includes(word)));
  body.replaceChildren();
  for (const { row } of found) body.append(row);
  document.querySelector(".search output").value = `${found.length} of ${students.length} shown`;
}

function sort(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) =>
    a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  students.sort((a, b) => sign * compare(a.row.cells[header.cellIndex], b.row.cells[header.cellIndex]));
  show();
}

search.addEventListener("input", show);
for (const header of table.tHead.rows[0].cells) header.addEventListener("click", () => sort(header));
