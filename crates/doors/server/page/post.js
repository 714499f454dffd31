// One post, scored as it is typed.

import { canExplain, holds, model, scorePosts } from "./api.js";
import { byId, reporting, showMarked } from "./view.js";
import { percent, say } from "./wording.js";

const TYPING_PAUSE_MS = 150;

let scored = null;
let timer;

async function score() {
  const text = byId("post").value;
  let latest = null;
  await reporting("post-error", async () => {
    if (text.trim()) latest = { text, ...(await scorePosts([text], canExplain(text)))[0] };
  });
  // An answer about an earlier text may arrive late.
  if (text === byId("post").value) {
    scored = latest;
    draw();
  }
}

function draw() {
  if (!model.shown) return;
  const { probability_field, spans_field, threshold } = model.shown;
  const [probability, flagged] = [scored?.[probability_field], scored !== null && holds(scored)];
  const marked = showMarked(byId("marked"), scored?.text ?? "", scored?.[spans_field]);
  byId("result").classList.toggle("scored", scored !== null);
  byId("result").classList.toggle("flagged", flagged);
  byId("probability").textContent = scored && percent(probability);
  byId("verdict").textContent = scored && say(flagged ? "aggressive" : "notAggressive");
  byId("legend").textContent = scored && say(marked ? "legend" : "unmarked", { threshold: percent(threshold ?? 0), chosen: scored.class });
  byId("meter").style.setProperty("--probability", probability);
  byId("meter").style.setProperty("--threshold", threshold);
  byId("meter").hidden = model.classes;
}

byId("post").addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(score, TYPING_PAUSE_MS);
});
document.addEventListener("redraw", draw);
