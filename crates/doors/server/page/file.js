// A file: ranked, corrected and downloaded.

import { canExplain, exportPosts, holds, model, scoreFile, scorePosts } from "./api.js";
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

// A post keeps its scores, the file's labels and the corrections under the server's field names.
const probabilityOf = (post) => post.fields[model.shown.probability_field];
const isFlagged = (post) => holds(post.fields);
const isReviewed = (post) => post.corrections.has(model.shown.label_field);

/** Whether a label holds, or the name of a class. */
function labelOf(post, head = model.shown) {
  const field = head.label_field;
  if (post.corrections.has(field)) return { label: post.corrections.get(field), source: "person" };
  if (post.fields[field] !== null) return { label: post.fields[field], source: "file" };
  return { label: model.classes ? post.fields.class : holds(post.fields, head), source: "model" };
}

/** What a reviewer may choose from. */
function choices() {
  if (model.classes) return model.heads.map(({ name }) => ({ label: name, isShown: name === model.shown.name }));
  return [{ label: true, wording: "aggressive", isShown: true }, { label: false, wording: "notAggressive" }];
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

function show(file, { notes, id, text, ...columns }) {
  const fieldsOf = (row) => Object.fromEntries(Object.entries(columns).map(([field, cells]) => [field, cells[row]]));
  posts = id.map((id, row) => ({ id, text: text[row], fields: fieldsOf(row), corrections: new Map() }));
  name = file.name;
  unsaved = false;
  byId("notes").textContent = notes.join("\n");
  byId("review").hidden = false;
  showHead();
}

function showHead() {
  if (byId("review").hidden) return;
  byId("threshold").hidden = byId("threshold-title").hidden = model.classes;
  byId("threshold").value = model.shown.threshold;
  drawHistogram();
  list();
}

function drawHistogram() {
  const counts = new Array(BARS).fill(0);
  for (const post of posts) counts[Math.min(Math.floor(probabilityOf(post) * BARS), BARS - 1)] += 1;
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
  const rank = (post) => (order === "doubtful" ? Math.abs(probabilityOf(post) - (model.shown.threshold ?? 0.5)) : -probabilityOf(post));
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
  for (const { label, wording, isShown = false } of choices()) {
    const option = row.querySelector(".choice").appendChild(byId("option").content.firstElementChild.cloneNode(true));
    const [input, caption] = option.children;
    option.classList.toggle("shown", isShown);
    if (wording) caption.dataset.say = wording;
    else caption.textContent = label;
    input.value = label;
    input.name = `label-${number}`;
    // Not "change": choosing the label that is already there confirms it.
    input.addEventListener("click", () => {
      post.corrections.set(model.shown.label_field, label);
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
    if (rows.has(post)) showMarked(rows.get(post).querySelector(".text"), post.text, results[index][model.shown.spans_field]);
  });
}

/** Changes rows in place, so that the keyboard's focus stays where it is. */
function draw() {
  if (byId("review").hidden) return;
  const counts = { flagged: posts.filter(isFlagged).length, reviewed: posts.filter(isReviewed).length };
  byId("summary").textContent = say("summary", { ...counts, posts: posts.length });
  byId("threshold-value").textContent = byId("threshold").ariaValueText = percent(model.shown.threshold ?? 0);
  [...byId("histogram").children].forEach((bar, index) => {
    bar.classList.toggle("flagged", !model.classes && (index + 0.5) / BARS >= model.shown.threshold);
  });
  for (const [post, row] of rows) {
    const { label, source } = labelOf(post);
    row.classList.toggle("flagged", isFlagged(post));
    row.classList.toggle("reviewed", isReviewed(post));
    row.querySelector(".score").textContent = percent(probabilityOf(post));
    row.querySelector(".origin").textContent = say(source, post);
    for (const input of row.querySelectorAll("input")) input.checked = input.value === String(label);
  }
}

async function download() {
  const labelled = posts.map((post) => {
    const labels = model.heads.map((head) => labelOf(post, head));
    return {
      id: post.id,
      text: post.text,
      probability: model.heads.map((head) => post.fields[head.probability_field]),
      class: model.classes ? post.fields.class : undefined,
      label: labels.map(({ label }, place) => label === true || label === model.heads[place].name),
      source: model.classes ? labels[0].source : labels.map(({ source }) => source),
    };
  });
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
  model.shown.threshold = target.valueAsNumber;
  redraw();
});
byId("threshold").addEventListener("change", () => byId("order").value === "doubtful" && list());
byId("order").addEventListener("change", list);
byId("more").addEventListener("click", () => rows.get(addRows()[0]).querySelector(":checked").focus());
byId("download").addEventListener("click", () => reporting("file-error", download));
document.addEventListener("head", showHead);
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
