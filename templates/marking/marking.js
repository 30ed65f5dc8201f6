// Every form is sent from here, so that a save that fails leaves the page, and what was typed, as it is.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const mark = one("#mark");
let sending = false;
let fading;

function say(text, failed = false) {
  const said = one("#said");
  said.textContent = text;
  said.className = failed ? "failed" : "";
  clearTimeout(fading);
  fading = setTimeout(() => (said.textContent = ""), failed ? 10000 : 4000);
}

async function post(url, body) {
  const headers = { "X-Token": document.body.dataset.token };
  try {
    return await (await fetch(url, { method: "POST", body, headers, signal: AbortSignal.timeout(30000) })).json();
  } catch {
    return { error: "The server does not answer. What you entered is still here; try again when it is back." };
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  const reply = await post(form.getAttribute("action"), new FormData(form, event.submitter));
  if (reply.error) {
    sending = false;
    return showProblem(form, reply);
  }
  if (form === mark || form.id === "theirs") sessionStorage.removeItem(mark.dataset.draft);
  sessionStorage.said = reply.said;
  reply.go ? location.assign(reply.go) : location.reload();
});

function showProblem(form, reply) {
  const problem = one(".problem", form);
  if (!problem) return say(reply.error, true);
  problem.hidden = false;
  one("b", problem).textContent = reply.conflict ? "Conflict" : "Not saved";
  one("span", problem).textContent = reply.error + (reply.last_mark ? " Yours is not saved." : "");
  if (form === mark) {
    // Replacing a colleague's mark takes its own button, so that a second Enter cannot do it.
    one("#choice").hidden = !reply.last_mark;
    one("#replace").onclick = () => {
      mark.elements.last_mark.value = reply.last_mark;
      one("#save").click();
    };
  }
  problem.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  const does = button?.dataset ?? {};
  if (does.open) one(`#${does.open}`).showModal();
  if ("close" in does) button.closest("dialog").close();
  if (does.toggle) toggleFile();
  if (does.all) giveAll(does.all);
  if (does.same) fill(JSON.parse(does.same)), changed();
  if (does.comment) reuse(does.comment);
  if ("copy" in does) {
    const source = one(".address, .code", button.closest("form, article"));
    await navigator.clipboard.writeText(source.value ?? source.textContent);
    say("Copied.");
  }
});

function onKey(event) {
  if (event.altKey || event.isComposing || one("dialog[open]")) return;
  const target = event.target.closest?.("dialog") ? document.body : event.target; // a closed one keeps the focus
  const typing = target.matches?.("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") return target.blur?.();
  if (event.key === "Enter" && target.matches?.(":is(a, button, summary):focus-visible")) return;
  if (mark && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (!event.repeat) one("#save").click();
    return;
  }
  const total = mark?.elements.total;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A letter is no part of a number, so it still works as a key while the points are being typed.
  if (event.ctrlKey || event.metaKey || sending || (typing && !(target === total && /^[a-z]$/.test(key)))) return;
  if (total && /^\d$/.test(key) && !one("[name=item]")) return total.select(), total.focus();
  const control = all("[data-key]").find((each) => each.dataset.key === (key === "0" ? "z" : key));
  if (!control && !typing) return;
  event.preventDefault();
  if (!control || event.repeat) return;
  if (typing) target.blur();
  if (!control.matches("textarea, [name=total]")) return control.click();
  control.focus();
  control.setSelectionRange(control === total ? 0 : control.value.length, control.value.length);
}
document.addEventListener("keydown", onKey);
// A button that was clicked gives up the focus, so that Enter goes on meaning "save".
document.addEventListener("mouseup", () => mark && setTimeout(() => one("main :is(button, summary):focus:not(dialog *)")?.blur()));

function toggleFile() {
  const frame = one("#file");
  frame.hidden = !frame.hidden;
  frame.onload = () => {
    const inside = frame.contentDocument;
    inside.addEventListener("keydown", onKey);
    frame.contentWindow.scrollTo(0, (one(`#cell-${frame.dataset.cell}`, inside)?.offsetTop ?? 0) - 120);
  };
  if (!frame.src) frame.src = frame.dataset.src;
  if (!frame.hidden) frame.scrollIntoView({ block: "nearest" });
  (frame.hidden ? window : frame.contentWindow).focus();
}

const items = () => all("[name=item]", mark);
const pointsOf = (boxes) => boxes.reduce((sum, box) => sum + Number(box.dataset.points), 0);

function giveAll(which) {
  const maximum = Number(mark.dataset.maximum);
  const earning = items().filter((box) => which === "full" && box.dataset.points > 0);
  // Items that add up to more than the task are levels, of which only the top one is meant.
  const fits = Math.abs(pointsOf(earning) - maximum) < 0.005;
  const chosen = fits ? earning : earning.filter((box) => Number(box.dataset.points) === maximum).slice(0, 1);
  for (const box of items()) box.checked = chosen.includes(box);
  mark.elements.total.value = chosen.length ? "" : which === "full" ? maximum : 0;
  changed();
}

function reuse(text) {
  const field = mark.elements.comment;
  const lines = field.value.split("\n");
  if (lines.at(-1) !== text && text.toLowerCase().includes(lines.at(-1).toLowerCase())) lines.pop();
  const before = lines.join("\n");
  field.value = (before.includes(text) ? before.replace(text, "") : `${before}\n${text}`).trim();
  for (const button of all("[data-comment]")) button.hidden = false;
  changed();
}

function fill({ items: ticked, ...fields }) {
  for (const box of items()) box.checked = ticked.includes(box.value);
  for (const [name, value] of Object.entries(fields)) mark.elements[name].value = value;
}

function changed() {
  const { total, comment, last_mark } = mark.elements;
  const ticked = items().filter((box) => box.checked);
  const draft = { items: ticked.map((box) => box.value), total: total?.value, comment: comment.value, last_mark: last_mark.value };
  sessionStorage[mark.dataset.draft] = JSON.stringify(draft);
  showScore();
}

function showScore() {
  const ticked = items().filter((box) => box.checked);
  const score = Math.min(Math.max(Number(mark.dataset.start) + pointsOf(ticked), 0), mark.dataset.maximum);
  if (mark.elements.total) mark.elements.total.placeholder = ticked.length || mark.dataset.decided ? +score.toFixed(2) : "–";
}

if (mark) {
  // A draft outlives a reload. It remembers which marks had been seen, so that it cannot hide a conflict.
  const draft = JSON.parse(sessionStorage[mark.dataset.draft] ?? "null");
  if (draft) {
    fill(draft);
    say("What you had entered here is back. It is not saved yet.");
  }
  showScore();
  mark.addEventListener("input", ({ target }) => {
    if (target.name === "item") mark.elements.total.value = "";
    if (target.name === "comment") {
      const typed = target.value.split("\n").at(-1).toLowerCase();
      for (const button of all("[data-comment]")) button.hidden = !button.dataset.comment.toLowerCase().includes(typed);
    }
    changed();
  });
  const model = one("#model");
  if (model) {
    model.open = sessionStorage.model !== "closed";
    model.ontoggle = () => (sessionStorage.model = model.open ? "open" : "closed");
  }
  setInterval(async () => {
    const { colleague } = await post(`${location.pathname}/hold${location.search}`);
    one("#colleague").hidden = !colleague;
    one("#colleague i").textContent = colleague ?? "";
  }, 15000);
}

const publication = one("#publication");
let lastSeen;
if (publication) {
  setInterval(async () => {
    const { html } = await fetch("/publication").then((reply) => reply.json()).catch(() => ({}));
    if (html && html !== lastSeen) publication.innerHTML = lastSeen = html;
  }, 2000);
}

if (sessionStorage.said) say(sessionStorage.said);
sessionStorage.said = "";
// A page that the browser kept for its Back button would show marks as they were.
addEventListener("pageshow", (event) => event.persisted && location.reload());
