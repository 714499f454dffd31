// The listed posts one at a time, by keyboard.

import { Card, mark } from "./card.js";
import { say } from "./language.js";
import { listed, undo } from "./list.js";
import { review } from "./review.js";
import { byId, on } from "./view.js";

/** A place in the list. One past the last is the end. */
let place = 0;
let card = null;

const KEYS = {
  arrowright: () => go(place + 1),
  arrowleft: () => go(place - 1),
  j: () => go(place + 1),
  k: () => go(place - 1),
  z: undoHere,
  escape: leave,
};

function isOn() {
  return document.body.classList.contains("queueing");
}

function start() {
  document.body.classList.add("queueing");
  goToPending(0);
  scrollTo(0, 0);
}

function leave() {
  document.body.classList.remove("queueing");
  card = null;
  byId("start-queue").focus();
}

function goToPending(first) {
  const found = listed.findIndex((row, at) => at >= first && review.isPending(row));
  go(found < 0 ? listed.length : found);
}

function go(wanted) {
  place = Math.max(0, Math.min(wanted, listed.length));
  card = place < listed.length ? new Card(listed[place], () => goToPending(place + 1)) : null;
  byId("current").replaceChildren(card?.node ?? "");
  byId("current").focus({ preventScroll: true });
  draw();
  if (card) mark([card]);
}

function undoHere() {
  const undone = listed.indexOf(undo());
  if (undone >= 0) go(undone);
}

function draw() {
  if (!isOn()) return;
  card?.draw();
  const pending = listed.filter((row) => review.isPending(row)).length;
  byId("place").textContent = card ? say("place", { place: place + 1, posts: listed.length, pending }) : "";
  byId("queue-end").textContent = card ? "" : say("queueEnd", { pending });
  byId("queue-progress").value = 1 - pending / listed.length;
  byId("queue-undo").ariaDisabled = !review.canUndo;
}

function actionOf({ key, target }) {
  if (key === "Enter") return card && !target.matches("button, a") && confirmPost;
  // S for «sí» and Y for "yes" both work in either language.
  const shown = /^[sy]$/i.test(key) ? say("yesKey") : key.toUpperCase();
  const control = [...byId("current").querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === shown);
  if (control) return () => control.click();
  // The label on show has two buttons, but its number switches it like any other's.
  if (card && key === String(review.shown + 1)) return () => review.choose(card.row, review.shown, !review.holds(card.row));
  return KEYS[key.toLowerCase()];
}

function confirmPost() {
  // With one question and no answer yet, there is nothing to confirm.
  if (review.holds(card.row) === null && (review.model.classes || review.asked.length === 1)) return;
  review.confirm(card.row);
  goToPending(place + 1);
}

addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey, shiftKey, repeat, target } = event;
  if (!key || altKey || target.matches("textarea, [type=search], [type=password], [type=text]")) return;
  const isUndo = (ctrlKey || metaKey) && !shiftKey && key === "z";
  const action = isUndo ? (isOn() ? undoHere : undo) : isOn() && !ctrlKey && !metaKey && actionOf(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not label posts that nobody read.
  if (!repeat || key.startsWith("Arrow")) action();
});

byId("start-queue").addEventListener("click", start);
byId("leave-queue").addEventListener("click", leave);
byId("previous").addEventListener("click", KEYS.arrowleft);
byId("next").addEventListener("click", KEYS.arrowright);
byId("queue-undo").addEventListener("click", undoHere);
// After a click on a switch, Enter is to confirm the post and not to press that switch again.
byId("current").addEventListener("click", ({ detail }) => detail > 0 && byId("current").focus({ preventScroll: true }));
on("opened", () => document.body.classList.remove("queueing"));
on("redraw", draw);
