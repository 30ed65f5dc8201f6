const table = document.querySelector("table.students");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const search = document.querySelector(".search input");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
// Letters that are no accented form of another, as they are typed on an English keyboard.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ə: "e", ŋ: "n", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const SPELT_OUT = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", đ: "dj" };
const spell = (text, letters) => text.toLowerCase().replace(/[^ -~]/gu, (letter) => letters[letter] ?? letter);
// "jose" finds "José", and "obrien" finds "O’Brien".
const fold = (text) => spell(text.normalize("NFKD"), PLAIN).replace(/[\p{M}\p{P}\p{Sk}\p{Cf}ʻʼ]/gu, "");
const students = [...body.rows].map((row) => {
  const text = [0, 1, 4].map((column) => row.cells[column].textContent).join(" ");
  const joinedName = row.cells[0].textContent.replace(/\s/g, "");
  return { row, words: fold(`${text} ${joinedName} ${spell(text.normalize(), SPELT_OUT)}`) };
});
let order = { column: 0, sign: 1 };

function show() {
  const wanted = fold(search.value).split(/\s+/);
  const found = students.filter(({ words }) => wanted.every((word) => words.includes(word)));
  body.replaceChildren();
  for (const { row } of found) body.append(row);
  document.querySelector(".search output").value = `${found.length} of ${students.length} shown`;
}

function sort(column, sign) {
  order = { column, sign };
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) =>
    a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  students.sort((a, b) => sign * compare(a.row.cells[column], b.row.cells[column]));
  show();
}

search.addEventListener("input", show);
headers.forEach((header, column) =>
  header.addEventListener("click", () => {
    sort(column, column === order.column ? -order.sign : 1);
    history.replaceState(order, "");
  }),
);
addEventListener("hashchange", () => history.replaceState(order, ""));
// After Back, the browser puts the search text back in its box, with no input event.
addEventListener("pageshow", () =>
  setTimeout(() => (history.state ? sort(history.state.column, history.state.sign) : search.value && show())),
);
