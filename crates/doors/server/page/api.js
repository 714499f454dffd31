// The page's only requests, all to the server that it came from.

import { askForKey, keyHeaders } from "./key.js";
import { language } from "./language.js";
import { Problem, problemOf } from "./problems.js";

const LINE_FEED = 10;

/** The answer of /v1/model. */
export const model = {};

/** If the server wants a key, the request waits for it and goes again, unless it `isMinor`. */
async function ask(path, body, { isMinor = false } = {}) {
  for (let attempt = 0; ; attempt += 1) {
    const response = await fetch(path, { method: body ? "POST" : "GET", headers: keyHeaders(), body }).catch(unreachable);
    if (response.ok) return response.blob().catch(unreachable);
    if (response.status !== 401 || isMinor) throw await problemOf(response);
    await askForKey({ wasWrong: attempt > 0 });
  }
}

function unreachable() {
  throw new Problem({ kind: "unreachable" });
}

async function parse(blob) {
  return JSON.parse(await blob.text());
}

export async function connect() {
  Object.assign(model, await parse(await ask("v1/model")));
}

export async function scorePosts(texts, { explain = false, isMinor = false } = {}) {
  // Half an emoji, as left by a careless cut, is not valid in JSON.
  const question = JSON.stringify({ texts: texts.map((text) => text.toWellFormed()), explain });
  return (await parse(await ask("v1/score", question, { isMinor }))).results;
}

function pathFor(action, { file, options }, more = {}) {
  return `v1/files/${action}?${new URLSearchParams({ name: file.name, ...options, ...more })}`;
}

export async function scoreFile(upload) {
  return parse(await ask(pathFor("score", upload), upload.file));
}

/** The server keeps nothing, so the file goes again, after a line with what was made of it. */
function send(action, review, more) {
  const body = new Blob([JSON.stringify(review.judgement()), "\n", review.upload.file]);
  return ask(pathFor(action, review.upload, more), body);
}

export function exportTable(review, format) {
  return send("export", review, { as: format });
}

export function reportOn(review, isPublic) {
  return send("report", review, { language, public: isPublic });
}

/** The answer too is a line of JSON and then a file, which is the model. */
export async function learnFrom(review) {
  const answer = await send("learn", review);
  const end = new Uint8Array(await answer.arrayBuffer()).indexOf(LINE_FEED);
  return { ...(await parse(answer.slice(0, end))), archive: answer.slice(end + 1, answer.size, "application/zip") };
}
