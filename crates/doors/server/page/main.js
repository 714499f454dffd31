// Starts the page: its language, and the key if the server wants one.

import { connect, model } from "./api.js";
import "./file.js";
import "./post.js";
import { byId, redraw, reporting } from "./view.js";
import { say, switchLanguage, translate } from "./wording.js";

async function start(key) {
  try {
    await connect(key);
  } catch (error) {
    if (error.status !== 401) throw error;
    byId("key-form").hidden = false;
    byId("key").focus();
    if (key) throw new Error(say("wrongKey"));
    return;
  }
  byId("key-form").hidden = true;
  byId("caveat").hidden = !model.caveat;
  byId("one").hidden = byId("many").hidden = false;
  byId("post").focus();
}

byId("language").addEventListener("click", () => {
  switchLanguage();
  translate();
  redraw();
});
byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting("page-error", () => start(byId("key").value.trim()));
});

translate();
reporting("page-error", () => start(null));
