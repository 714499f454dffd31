// How the last file was read or why it was not, with the ways to read it otherwise.

import { say } from "./language.js";
import { worded } from "./problems.js";
import { button, byId, element, on } from "./view.js";

/** The problems that no single button solves. */
const NEED_OPTIONS = ["nestedColumn", "notText", "unclearLabel", "noLabels", "other"];

const form = byId("options");

/** An `upload`, a way to read it `again` with other options, and `isWaiting`, `about` or `problem`. */
let reading = null;

export function showReading(next) {
  reading = next;
  byId("reading").hidden = !reading;
  if (!reading) return;
  if (!reading.isWaiting) fillForm();
  byId("reading-options").hidden = reading.isWaiting ?? false;
  byId("reading-options").open = NEED_OPTIONS.includes(reading.problem?.detail?.kind);
  draw();
  // The queue would hide what there is to say.
  document.body.classList.remove("queueing");
  byId("reading").scrollIntoView({ block: "nearest" });
}

function fillForm() {
  const { upload, about, problem } = reading;
  const columns = about?.columns ?? columnsAmong(problem.detail ?? {});
  for (const select of form.querySelectorAll("[name$=_column]")) {
    const names = new Set([...columns, upload.options[select.name]].filter(Boolean));
    select.replaceChildren(select.options[0], ...[...names].map((name) => new Option(name, name)));
  }
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = field.name in upload.options;
    else field.value = upload.options[field.name] ?? "";
  }
}

function columnsAmong({ option, choices = [] }) {
  return option === "sheet" ? [] : choices.map(({ name }) => name);
}

function draw() {
  if (!reading) return;
  const { upload, about, problem, isWaiting = false } = reading;
  const name = upload.file.name;
  byId("notes").ariaBusy = isWaiting;
  byId("notes").textContent = isWaiting ? say("scoring", { name }) : about ? notesOn(about).join("\n") : "";
  byId("file-error").hidden = !problem;
  byId("file-problem").textContent = problem ? say("cannotOpen", { name: problem.detail?.file ?? name, reason: problem.message }) : "";
  byId("remedies").replaceChildren(...remedies(problem?.detail ?? {}));
  byId("original").hidden = !(problem?.original && ["other", "failed"].includes(problem.detail.kind));
  byId("original-text").textContent = byId("original").hidden ? "" : problem.original;
}

function notesOn({ chosen, remarks }) {
  const used = [...form.elements].map(({ name }) => name).filter((option) => option in chosen);
  const columns = used.map((option) => `${say(`option.${option}`)}: ${chosen[option].join(", ")}`);
  const line = (remark) => [remark.file, worded("remark", remark)].filter(Boolean).join(": ");
  return [columns.join(" · "), ...new Set(remarks.map(line))];
}

/** A button for each answer to the problem. */
function remedies({ kind, option, choices = [] }) {
  const remedy = (caption, changed) => button({ onclick: () => reading.again({ ...reading.upload.options, ...changed }) }, caption);
  if (kind === "badRow") return [remedy(say("option.skip_bad_rows"), { skip_bad_rows: true })];
  const example = (sample) => element("span", { className: "muted" }, sample ? ` ${sample}` : "");
  return choices.map(({ name, sample }) => remedy(element("span", {}, name, example(sample)), { [option]: name }));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  reading.again(Object.fromEntries([...new FormData(form)].filter(([, value]) => value)));
});
on("redraw", draw);
