// The server's key, which is kept in memory only: a reload asks for it again.

import { say } from "./language.js";
import { byId } from "./view.js";

let key = null;
/** The requests that go on once a key is entered. */
const waiting = [];

export function keyHeaders() {
  // Keys are ASCII, and fetch would throw at a header that is not.
  return key ? { Authorization: `Bearer ${key.replace(/[^!-~]/g, " ")}` } : {};
}

export function askForKey({ wasWrong }) {
  byId("key-error").textContent = key ? say(wasWrong ? "wrongKey" : "changedKey") : "";
  byId("key-form").hidden = false;
  byId("key").focus();
  return new Promise((resolve) => waiting.push(resolve));
}

byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  key = byId("key").value.trim();
  byId("key").value = "";
  byId("key-form").hidden = true;
  for (const goOn of waiting.splice(0)) goOn();
});
