// A file: ranked, corrected and downloaded.

import { canExplain, exportPosts, model, scoreFile, scorePosts } from "./api.js";
import { byId, redraw, reporting, showMarked } from "./view.js";
import { percent, say, translate } from "./wording.js";

const ROWS_A_PAGE = 50;
const BARS = 50;

/** The file chosen last, which may have been unreadable, and the name of the one on show. */
let chosen = null;
let name = "";
/** Its posts in its own order, then those to list, then the rows drawn so far by post. */
let posts = [];
let listed = [];
let rows = new Map();
let unsaved = false;

const isFlagged = (post) => post.probability >= model.threshold;
const isReviewed = (post) => post.correction !== null;

function labelOf(post) {
  if (isReviewed(post)) return { label: post.correction, source: "person" };
  if (post.given !== null) return { label: post.given, source: "file" };
  return { label: isFlagged(post), source: "model" };
}

async function open(file) {
  if (!file || (unsaved && !confirm(say("discard")))) return;
  chosen = file;
  await reporting("file-error", async () => {
    const limit = model.limits.file_bytes;
    if (file.size > limit) throw new Error(say("tooLarge", { name: file.name, limit: limit >> 20 }));
    const options = [...new FormData(byId("options"))].filter(([, value]) => value);
    byId("notes").textContent = say("scoring", { name: file.name });
    try {
      const columns = await scoreFile(file, options);
      if (file === chosen) show(file, columns);
    } catch (error) {
      byId("notes").textContent = "";
      byId("reading").open ||= error.status === 400;
      throw error;
    }
  });
}

function show(file, { notes, id, text, label, probability }) {
  posts = id.map((id, row) => ({ id, text: text[row], probability: probability[row], given: label[row], correction: null }));
  name = file.name;
  unsaved = false;
  byId("notes").textContent = notes.join("\n");
  byId("review").hidden = false;
  byId("threshold").value = model.threshold;
  drawHistogram();
  list();
}

function drawHistogram() {
  const counts = new Array(BARS).fill(0);
  for (const post of posts) counts[Math.min(Math.floor(post.probability * BARS), BARS - 1)] += 1;
  const bars = counts.map((count) => {
    const bar = document.createElement("div");
    // The root keeps the few aggressive posts of a real feed in sight.
    bar.style.setProperty("--height", Math.sqrt(count / Math.max(1, ...counts)));
    return bar;
  });
  byId("histogram").replaceChildren(...bars);
}

function list() {
  const order = byId("order").value;
  const rank = (post) => (order === "doubtful" ? Math.abs(post.probability - model.threshold) : -post.probability);
  listed = posts.filter((post) => order !== "reviewed" || isReviewed(post));
  listed.sort((left, right) => rank(left) - rank(right));
  rows = new Map();
  byId("rows").replaceChildren();
  addRows();
}

function addRows() {
  const added = listed.slice(rows.size, rows.size + ROWS_A_PAGE);
  for (const post of added) rows.set(post, byId("rows").appendChild(newRow(post, rows.size)));
  byId("more").hidden = rows.size === listed.length;
  translate();
  draw();
  // The list is of use without its marks, so a busy server is no error.
  mark(added.filter((post) => isFlagged(post) && canExplain(post.text))).catch(() => {});
  return added;
}

function newRow(post, number) {
  const row = byId("row").content.firstElementChild.cloneNode(true);
  Object.assign(row.querySelector(".text"), { id: `text-${number}`, textContent: post.text });
  row.querySelector(".choice").setAttribute("aria-labelledby", `text-${number}`);
  for (const input of row.querySelectorAll("input")) {
    input.name = `label-${number}`;
    // Not "change": choosing the label that is already there confirms it.
    input.addEventListener("click", () => {
      post.correction = input.value === "1";
      unsaved = true;
      draw();
    });
    input.addEventListener("keyup", ({ key }) => key === " " && input.click());
  }
  return row;
}

async function mark(shown) {
  if (shown.length === 0) return;
  const results = await scorePosts(shown.map((post) => post.text), true);
  shown.forEach((post, index) => {
    if (rows.has(post)) showMarked(rows.get(post).querySelector(".text"), post.text, results[index].spans);
  });
}

/** Changes rows in place, so that the keyboard's focus stays where it is. */
function draw() {
  if (byId("review").hidden) return;
  const counts = { flagged: posts.filter(isFlagged).length, reviewed: posts.filter(isReviewed).length };
  byId("summary").textContent = say("summary", { ...counts, posts: posts.length });
  byId("threshold-value").textContent = byId("threshold").ariaValueText = percent(model.threshold);
  [...byId("histogram").children].forEach((bar, index) => {
    bar.classList.toggle("flagged", (index + 0.5) / BARS >= model.threshold);
  });
  for (const [post, row] of rows) {
    const { label, source } = labelOf(post);
    row.classList.toggle("flagged", isFlagged(post));
    row.classList.toggle("reviewed", isReviewed(post));
    row.querySelector(".score").textContent = percent(post.probability);
    row.querySelector(".origin").textContent = say(source, post);
    row.querySelector(`[value="${Number(label)}"]`).checked = true;
  }
}

async function download() {
  const labelled = posts.map((post) => ({ id: post.id, text: post.text, probability: post.probability, ...labelOf(post) }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await exportPosts(labelled));
  link.download = `${name.replace(/\.\w+(\.gz)?$/, "")}.labelled.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
  unsaved = false;
}

byId("file").addEventListener("change", ({ target }) => {
  open(target.files[0]);
  // Otherwise the same file could not be chosen again.
  target.value = "";
});
byId("options").addEventListener("submit", (event) => {
  event.preventDefault();
  open(chosen);
});
byId("threshold").addEventListener("input", ({ target }) => {
  model.threshold = target.valueAsNumber;
  redraw();
});
byId("threshold").addEventListener("change", () => byId("order").value === "doubtful" && list());
byId("order").addEventListener("change", list);
byId("more").addEventListener("click", () => rows.get(addRows()[0]).querySelector(":checked").focus());
byId("download").addEventListener("click", () => reporting("file-error", download));
document.addEventListener("redraw", draw);
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// The whole page takes a file: a near miss would otherwise make the browser leave it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && !byId("many").hidden) open(event.dataTransfer.files[0]);
  });
}
