// The head on show, the spread of its scores and its threshold.

import { dependsOnThreshold } from "./filters.js";
import { nameOf, percent, say } from "./language.js";
import { review } from "./review.js";
import { announce, byId, element, on } from "./view.js";

const BARS = 50;

function drawHistogram() {
  if (!review) return;
  const counts = new Array(BARS).fill(0);
  for (const probability of review.scores.probabilities[review.shown]) counts[Math.min(Math.floor(probability * BARS), BARS - 1)] += 1;
  const bars = counts.map((count) => {
    const bar = element("div");
    // The root keeps the few aggressive posts of a real feed in sight.
    bar.style.setProperty("--height", Math.sqrt(count / Math.max(...counts)));
    return bar;
  });
  byId("histogram").replaceChildren(...bars);
  colourHistogram();
}

function colourHistogram() {
  const threshold = review.scores.thresholds[review.shown] ?? Infinity;
  [...byId("histogram").children].forEach((bar, index) => bar.classList.toggle("flagged", (index + 0.5) / BARS >= threshold));
}

function draw() {
  if (!review) return;
  const { heads, shown, scores } = review;
  const threshold = scores.thresholds[shown];
  heads.forEach((head, place) => (byId("head").options[place].text = nameOf(head)));
  byId("head").selectedIndex = shown;
  byId("threshold").value = threshold;
  byId("threshold-value").textContent = byId("threshold").ariaValueText = percent(threshold, threshold);
  byId("own-threshold").hidden = threshold === scores.ownThresholds[shown];
  const flagged = scores.verdicts[shown].filter(Boolean).length;
  byId("summary").textContent = say("summary", { flagged, posts: review.rows.length });
  colourHistogram();
}

function move(threshold) {
  review.scores.setThreshold(review.shown, threshold);
  announce("redraw");
}

function settle() {
  if (dependsOnThreshold()) announce("relist");
}

byId("head").addEventListener("change", ({ target }) => {
  review.shown = target.selectedIndex;
  announce("relist", "redraw");
});
byId("threshold").addEventListener("input", ({ target }) => move(target.valueAsNumber));
byId("threshold").addEventListener("change", settle);
byId("own-threshold").addEventListener("click", () => {
  move(review.scores.ownThresholds[review.shown]);
  settle();
  byId("threshold").focus();
});
on("opened", () => {
  if (!review) return;
  byId("head").replaceChildren(...review.heads.map(() => new Option()));
  byId("head-choice").hidden = review.heads.length === 1;
  byId("threshold").hidden = byId("threshold-title").hidden = review.model.classes;
});
on("relist", drawHistogram);
on("redraw", draw);
