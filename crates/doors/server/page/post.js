// One post, scored as it is typed.

import { model, scorePosts } from "./api.js";
import { spansOf } from "./explain.js";
import { nameOf, percent, say, verdictOn } from "./language.js";
import { marksOf, showMarked } from "./marks.js";
import { afterPause, button, byId, element, on } from "./view.js";

let scored = null;
let shown = 0;
/** Counts the changes, so that a late answer is known to be about an earlier one. */
let changes = 0;

function holds(head) {
  return model.classes ? scored.fields.class === head.name : scored.fields[head.name];
}

function wait() {
  changes += 1;
  byId("result").setAttribute("aria-busy", "true");
}

async function score() {
  const [text, asked] = [byId("post").value, changes];
  let [latest, problem] = [null, null];
  try {
    if (text.trim()) {
      const [fields] = await scorePosts([text]);
      const [spans] = await spansOf([text], model.heads[shown]).catch(() => []);
      latest = { text, fields, spans };
    }
  } catch (error) {
    problem = error;
  }
  if (asked !== changes) return;
  scored = latest;
  byId("post-error").textContent = problem?.message ?? "";
  byId("result").removeAttribute("aria-busy");
  draw();
}

function draw() {
  byId("result").classList.toggle("scored", scored !== null);
  if (!scored) return;
  const head = model.heads[shown];
  const probability = scored.fields[head.probability_field];
  const marks = marksOf(scored.spans, probability, holds(head));
  showMarked(byId("marked"), scored.text, marks);
  byId("result").classList.toggle("flagged", holds(head));
  byId("probability").textContent = percent(probability, head.threshold);
  byId("verdict").textContent = verdictOn(head, holds(head));
  byId("meter").style.setProperty("--probability", probability);
  byId("meter").style.setProperty("--threshold", head.threshold);
  byId("meter").hidden = model.classes;
  const rule = model.classes
    ? say("picksClass", { chosen: scored.fields.class })
    : say("holdsFrom", { threshold: percent(head.threshold, head.threshold) });
  byId("legend").textContent = marks.length > 0 ? `${say("legend")} ${rule}` : rule;

  const hadFocus = byId("post-heads").contains(document.activeElement);
  byId("post-heads").replaceChildren(...(model.heads.length > 1 ? model.heads.map(chip) : []));
  if (hadFocus) byId("post-heads").children[shown].focus();
}

function chip(head, place) {
  const onclick = () => {
    shown = place;
    wait();
    score();
  };
  const probability = element("strong", {}, percent(scored.fields[head.probability_field], head.threshold));
  const className = holds(head) ? "chip flagged" : "chip";
  return button({ className, ariaPressed: place === shown, onclick }, nameOf(head), " ", probability);
}

byId("post").addEventListener("input", wait);
byId("post").addEventListener("input", afterPause(score));
on("redraw", draw);
