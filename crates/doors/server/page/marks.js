// Shows a post with the words that raise its score marked.

import { say } from "./language.js";
import { button, element } from "./view.js";

/** Spans under this share of the strongest are noise. */
const LEAST_SHARE = 0.4;
/** The rise in log-odds from which a span gets the full colour. */
const FULL_WEIGHT = 1.5;
/** In a post that is not flagged, fainter marks are left out. */
const LEAST_STRENGTH = 0.15;

/** A post is folded from this length, and keeps so much on each side of a mark. */
const LONG_POST = 600;
const CONTEXT = 110;
/** A line break takes the room of this many characters. */
const LINE = 60;

/** A mark is as strong as its word's weight and the post's probability together. */
export function marksOf(spans = [], probability, isFlagged) {
  const weighty = spans.filter((span) => span.weight >= LEAST_SHARE * spans[0].weight);
  const strengthOf = ({ weight }) => (probability * weight) / Math.max(FULL_WEIGHT, spans[0].weight);
  const marks = weighty.map((span) => ({ ...span, strength: strengthOf(span) }));
  return marks.filter((mark) => isFlagged || mark.strength >= LEAST_STRENGTH).sort((left, right) => left.start - right.start);
}

/** A long post is folded between its marks, so that they are all in view. */
export function showMarked(target, text, marks) {
  const characters = Array.from(text);
  const isLong = fitting(characters, LONG_POST) < characters.length;
  const plain = (start, end, context) => (isLong ? folded(characters.slice(start, end), context) : [characters.slice(start, end).join("")]);

  target.replaceChildren();
  let shown = 0;
  for (const { start, end, strength } of marks) {
    const mark = element("mark", {}, characters.slice(start, end).join(""));
    mark.style.setProperty("--strength", strength);
    target.append(...plain(shown, start, CONTEXT), mark);
    shown = end;
  }
  target.append(...plain(shown, characters.length, marks.length > 0 ? CONTEXT : LONG_POST / 3));
}

/** How many of the first characters fit in so much room. */
function fitting(characters, room) {
  const over = characters.findIndex((character) => (room -= character === "\n" ? LINE : 1) < 0);
  return over < 0 ? characters.length : over;
}

/** The start and the end, and between them a button that gives way to the rest. */
function folded(characters, context) {
  if (fitting(characters, 3 * context) === characters.length) return [characters.join("")];
  const start = fitting(characters, context);
  const end = characters.length - fitting(characters.slice(-context).reverse(), context);
  const fold = button({ className: "fold", onclick: () => fold.replaceWith(characters.slice(start, end).join("")) });
  // Not in its text, so that copying a post copies only the post.
  fold.ariaLabel = say("fold", { characters: end - start });
  return [characters.slice(0, start).join(""), fold, characters.slice(end).join("")];
}
