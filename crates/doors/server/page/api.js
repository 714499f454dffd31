// The page's only requests, all to the server that it came from.

import { say } from "./wording.js";

/** The answer of /v1/model. The slider moves its thresholds, and `shown` is the head on show. */
export const model = {};

/** Whether a head holds of a post, by the fields of its scores. */
export function holds(scores, head = model.shown) {
  return model.classes ? scores.class === head.name : scores[head.probability_field] >= head.threshold;
}

// In memory only: a reload asks for it again.
let key = null;

async function ask(path, body) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body }).catch(() => {
    throw new Error(say("unreachable"));
  });
  if (response.ok) return response;
  const reason = await response.json().then(({ error }) => error.message, () => response.statusText);
  throw Object.assign(new Error(say("refused", { reason })), { status: response.status });
}

// Half an emoji, as left by a careless cut, is not valid in JSON.
function toJson(value) {
  return JSON.stringify(value, (_, item) => item?.toWellFormed?.() ?? item);
}

export async function connect(offeredKey) {
  key = offeredKey;
  Object.assign(model, await (await ask("v1/model")).json());
}

export function canExplain(text) {
  return new Blob([text]).size <= model.limits.explained_bytes;
}

export async function scorePosts(texts, explain) {
  return (await (await ask("v1/score", toJson({ texts, explain }))).json()).results;
}

export async function scoreFile(file, options) {
  const query = new URLSearchParams([["name", file.name], ...options]);
  return (await ask(`v1/files/score?${query}`, file)).json();
}

export async function exportPosts(posts) {
  const threshold = model.classes ? [] : model.heads.map((head) => head.threshold);
  return (await ask("v1/files/export", toJson({ threshold, posts }))).blob();
}
