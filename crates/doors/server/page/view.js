// A post only ever becomes text nodes, never markup.

/** Weaker spans are noise: a rise in log-odds, and a share of the strongest one. */
const LEAST_WEIGHT = 0.15;
const LEAST_STRENGTH = 0.4;

export function byId(id) {
  return document.getElementById(id);
}

/** Fills `element` with `text`, its spans marked, and tells whether any was. */
export function showMarked(element, text, spans = []) {
  const characters = Array.from(text);
  const between = (start, end) => characters.slice(start, end).join("");
  const strength = (span) => span.weight / spans[0].weight;
  const strong = spans.filter((span) => span.weight >= LEAST_WEIGHT && strength(span) >= LEAST_STRENGTH);

  element.replaceChildren();
  let shown = 0;
  for (const span of strong.sort((left, right) => left.start - right.start)) {
    const mark = document.createElement("mark");
    mark.textContent = between(span.start, span.end);
    mark.style.setProperty("--strength", strength(span));
    element.append(between(shown, span.start), mark);
    shown = span.end;
  }
  element.append(between(shown));
  return strong.length > 0;
}

/** Does `work`, and shows its failure in the element with that id. */
export async function reporting(id, work) {
  byId(id).textContent = "";
  try {
    await work();
  } catch (error) {
    byId(id).textContent = error.message;
  }
}

/** Has every part of the page draw itself again. */
export function redraw() {
  document.dispatchEvent(new Event("redraw"));
}
