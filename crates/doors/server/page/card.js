// One post of the file, with the buttons that label it. The list has many, and the queue one.

import { spansOf } from "./explain.js";
import { nameOf, percent, say, verdictOn } from "./language.js";
import { marksOf, showMarked } from "./marks.js";
import { review } from "./review.js";
import { button, byId } from "./view.js";

export class Card {
  #choices;
  /** What the text was last drawn with. Drawing it again would fold it, and drop a selection. */
  #spans = null;

  /** `onAnswer` hears of a choice that settles the post. */
  constructor(row, onAnswer = () => {}) {
    this.row = row;
    this.node = byId("card").content.firstElementChild.cloneNode(true);
    this.#choices = choices().map(({ head, holds, key }) => {
      // Buttons and not radios, which would take the arrow keys that scroll.
      const control = button({ className: holds === undefined ? "chip" : "" });
      control.classList.toggle("no", holds === false || (review.model.classes && head !== review.shown));
      control.addEventListener("click", () => {
        review.choose(row, head, holds ?? !review.holds(row, head));
        if (holds !== undefined) onAnswer();
      });
      this.#part(holds === undefined ? "toggles" : "answers").append(control);
      return { head, holds, key, control };
    });
    this.#part("confirm").hidden = review.model.classes || review.asked.length === 1;
    this.#part("confirm").addEventListener("click", () => {
      review.confirm(row);
      onAnswer();
    });
    this.#part("revert").addEventListener("click", () => {
      review.revert(row);
      this.#choices[0].control.focus();
    });
    this.draw();
  }

  #part(name) {
    return this.node.querySelector(`.${name}`);
  }

  get isMarked() {
    return !review.isSample && review.scores.verdicts[review.shown][this.row];
  }

  /** Changes the card in place, so that the keyboard's focus stays where it is. */
  draw() {
    const { row } = this;
    const { scores, shown, about } = review;
    const probability = scores.probabilities[shown][row];
    this.node.classList.toggle("flagged", this.isMarked);
    this.#part("score").textContent = review.isSample ? "" : percent(probability, scores.thresholds[shown]);
    this.#part("author").textContent = about.author?.[row] ?? "";
    this.#part("time").textContent = about.time?.[row] ?? "";
    this.#part("origin").textContent = `${review.ids[row]} · ${say(`source.${review.source(row)}`)}`;
    this.#part("confirm").textContent = say("confirm");
    this.#part("revert").textContent = say("revert");
    this.#part("revert").hidden = !review.isCorrected(row);

    for (const { head, holds = true, key, control } of this.#choices) {
      control.textContent = verdictOn(review.heads[head], holds);
      control.ariaPressed = review.holds(row, head) === holds;
      control.classList.toggle("own", review.source(row, head) === "person");
      if (key) control.dataset.key = key === "yes" ? say("yesKey") : key;
    }
    this.#part("answers").ariaLabel = nameOf(review.heads[shown]);

    const spans = this.isMarked ? scores.spans[shown].get(row) : undefined;
    if (spans !== this.#spans) showMarked(this.#part("text"), review.texts[row], marksOf(spans, probability, true));
    this.#spans = spans;
  }
}

/** Each class; or yes and no for the label on show, and a switch for each other one. */
function choices() {
  const numbered = (head) => ({ head, key: head < 9 ? String(head + 1) : undefined });
  if (review.model.classes) return review.asked.map((head) => ({ ...numbered(head), holds: true }));
  const head = review.shown;
  const others = review.asked.filter((other) => other !== head).map(numbered);
  return [{ head, holds: true, key: "yes" }, { head, holds: false, key: "N" }, ...others];
}

/** Fetches the marks that flagged cards lack. They are of use without, so a failure is no error. */
export async function mark(cards) {
  const asked = review;
  const known = review.scores.spans[review.shown];
  const rows = cards.filter((card) => card.isMarked && !known.has(card.row)).map((card) => card.row);
  if (rows.length === 0) return;
  const spans = await spansOf(rows.map((row) => review.texts[row]), review.heads[review.shown]).catch(() => []);
  spans.forEach((found, at) => known.set(rows[at], found));
  if (review === asked) for (const card of cards) card.draw();
}
