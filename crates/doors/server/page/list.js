// The open file's posts, fifty at a time.

import { Card, mark } from "./card.js";
import { chosenRows } from "./filters.js";
import { say } from "./language.js";
import { review } from "./review.js";
import { afterPause, announce, byId, element, on } from "./view.js";

const ROWS_A_PAGE = 50;

export let listed = [];
let cards = [];

const markSoon = afterPause(() => review && mark(cards));

function list() {
  listed = review ? chosenRows() : [];
  cards = [];
  byId("rows").replaceChildren();
  if (review) addCards();
}

function addCards() {
  const added = listed.slice(cards.length, cards.length + ROWS_A_PAGE).map((row) => new Card(row));
  cards.push(...added);
  byId("rows").append(...added.map((card) => element("li", {}, card.node)));
  byId("more").hidden = cards.length === listed.length;
  drawCounts();
  mark(added);
  return added;
}

function drawCounts() {
  const reviewed = review.rows.filter((row) => (review.isSample ? !review.isPending(row) : review.isReviewed(row))).length;
  byId("progress").textContent = say("progress", { reviewed, posts: review.rows.length });
  byId("listed").textContent = listed.length > 0 ? say("listed", { posts: listed.length }) : say("noneListed");
  byId("start-queue").hidden = listed.length === 0;
  byId("undo").ariaDisabled = !review.canUndo;
}

export function undo() {
  if (!review?.canUndo) return undefined;
  const row = review.undo();
  cards.find((card) => card.row === row)?.node.scrollIntoView({ block: "nearest" });
  return row;
}

byId("more").addEventListener("click", () => addCards()[0].node.focus());
byId("undo").addEventListener("click", undo);
byId("one-label").addEventListener("change", ({ target }) => {
  review.asksOneLabel = target.checked;
  announce("relist");
});
on("opened", () => {
  byId("review").hidden = !review;
  byId("review").classList.toggle("blind", review?.isSample ?? false);
  byId("review-title").textContent = review?.upload.file.name ?? "";
  byId("one-label").checked = false;
  byId("several-labels").hidden = !review || review.model.classes || review.heads.length === 1;
});
on("relist", list);
on("redraw", () => {
  if (!review) return;
  for (const card of cards) card.draw();
  drawCounts();
  markSoon();
});
