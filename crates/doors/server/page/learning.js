// Adapts the model to the file's labels, for this review alone.

import { learnFrom } from "./api.js";
import { save } from "./downloads.js";
import { nameOf, say } from "./language.js";
import { review } from "./review.js";
import { Scores } from "./scores.js";
import { announce, byId, element, on, onClickAwait } from "./view.js";

/** The open review's lesson, if it has one. */
let lesson = null;

async function learn() {
  const asked = review;
  const learned = await learnFrom(review);
  if (review !== asked) return;
  const scores = new Scores(review.model, learned.scores, learned.thresholds);
  for (const { row, spans } of learned.explained) spans.forEach((ofHead, head) => scores.spans[head].set(row, ofHead));
  show({ changes: learned.changes, archive: learned.archive }, scores);
}

function show(next, scores) {
  lesson = next;
  review.scores = scores;
  announce("relist", "redraw");
}

function draw() {
  byId("lesson").hidden = !lesson;
  const line = ({ head, posts, before, after }) => {
    const values = { label: nameOf({ name: head }), posts, before: before.toFixed(2), after: after.toFixed(2) };
    return element("li", {}, say("change", values));
  };
  byId("changes").replaceChildren(...(lesson?.changes.map(line) ?? []));
}

onClickAwait(byId("learn"), learn);
onClickAwait(byId("download-model"), () => save(lesson.archive, review.upload, "model.zip"));
byId("unlearn").addEventListener("click", () => {
  show(null, review.served);
  byId("learn").focus();
});
on("opened", () => (lesson = null));
on("redraw", draw);
