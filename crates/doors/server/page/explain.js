// Asks which words raise a score, within the server's limits on a request.

import { model, scorePosts } from "./api.js";

/** Pieces of a long post share this many characters, so that a sentence is whole in one of them. */
const OVERLAP = 200;
/** In JSON, a byte of a post may take this many. */
const ESCAPED_BYTES = 6;

const encoder = new TextEncoder();

/** For each text, the head's spans. Of a post too long to explain, those of its worst piece. */
export async function spansOf(texts, head) {
  const pieces = await Promise.all(texts.map((text) => worstPiece(text, head)));
  const results = await inBatches(pieces, { explain: true });
  return pieces.map(({ offset }, at) => {
    return results[at][head.spans_field].map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
  });
}

async function worstPiece(text, head) {
  const limit = model.limits.explained_bytes;
  if (encoder.encode(text).length <= limit) return { text, offset: 0 };
  // A character takes four bytes at most.
  const [characters, length] = [Array.from(text), Math.floor(limit / 4)];
  const pieces = [];
  for (let offset = 0; offset + OVERLAP < characters.length; offset += length - OVERLAP) {
    pieces.push({ text: characters.slice(offset, offset + length).join(""), offset });
  }
  const probabilities = (await inBatches(pieces)).map((result) => result[head.probability_field]);
  return pieces[probabilities.indexOf(Math.max(...probabilities))];
}

async function inBatches(pieces, options) {
  const { body_bytes, batch_posts, explained_bytes } = model.limits;
  const size = Math.max(1, Math.min(batch_posts, Math.floor(body_bytes / ESCAPED_BYTES / explained_bytes)));
  const results = [];
  for (let first = 0; first < pieces.length; first += size) {
    const texts = pieces.slice(first, first + size).map(({ text }) => text);
    results.push(...(await scorePosts(texts, { ...options, isMinor: true })));
  }
  return results;
}
