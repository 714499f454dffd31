// Which posts are listed, and in what order.

import { figure, nameOf, say } from "./language.js";
import { review } from "./review.js";
import { afterPause, announce, button, byId, element, on } from "./view.js";

const STATES = {
  any: () => true,
  pending: (row) => review.isPending(row),
  reviewed: (row) => review.isReviewed(row),
  overruled: (row) => review.heads.some((_, head) => review.holds(row, head) !== review.scores.verdicts[head][row]),
};

/** The lower, the earlier. */
const ORDERS = {
  ranked: (probability) => -probability,
  doubtful: (probability) => Math.abs(probability - (review.scores.thresholds[review.shown] ?? 0.5)),
  lowest: (probability) => probability,
  file: () => 0,
};

/** The head that listed posts must have, or null. */
let required = null;
/** Each post as search compares it, made at the first search. */
let searchable = null;

/** A correction does not move its post: the list stands until this is asked for again. */
export function chosenRows() {
  const words = plain(byId("search").value).split(/\s+/).filter(Boolean);
  if (words.length > 0) searchable ??= review.rows.map(searchableText);
  const isFound = (row) => words.every((word) => searchable[row].includes(word));
  const hasLabel = (row) => required === null || review.holds(row, required);
  const rows = review.rows.filter(isFound).filter(hasLabel).filter(STATES[byId("state").value]);
  const ranks = Float64Array.from(review.scores.probabilities[review.shown], ORDERS[byId("order").value]);
  return rows.sort((left, right) => ranks[left] - ranks[right]);
}

export function dependsOnThreshold() {
  return required !== null || byId("order").value === "doubtful" || byId("state").value === "overruled";
}

function plain(text) {
  return text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}

function searchableText(row) {
  const { author, time } = review.about;
  return plain([review.texts[row], author && `@${author[row]}`, time?.[row], review.ids[row]].join(" "));
}

function filterBy(head) {
  required = head;
  review.shown = head ?? 0;
  announce("relist", "redraw");
}

function startAfresh() {
  required = searchable = null;
  byId("search").value = "";
  byId("state").value = "any";
  byId("order").value = review?.isSample ? "file" : "ranked";
  const chip = (head) => button({ className: "chip", onclick: () => filterBy(head) }, element("span"), " ", element("strong"));
  byId("labels").replaceChildren(...[null, ...(review?.heads.keys() ?? [])].map(chip));
}

function draw() {
  if (!review) return;
  [null, ...review.heads.keys()].forEach((head, place) => {
    const chip = byId("labels").children[place];
    const count = head === null ? review.rows.length : review.rows.filter((row) => review.holds(row, head)).length;
    chip.ariaPressed = head === required;
    chip.firstChild.textContent = head === null ? say("all") : nameOf(review.heads[head]);
    chip.lastChild.textContent = figure(count);
  });
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("search").addEventListener("input", afterPause(() => announce("relist")));
for (const id of ["state", "order"]) byId(id).addEventListener("change", () => announce("relist"));
on("opened", startAfresh);
on("redraw", draw);
