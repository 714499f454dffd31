// Starts the page: its language, the head on show, and the key if the server wants one.

import { connect, model } from "./api.js";
import "./file.js";
import "./post.js";
import { byId, redraw, reporting } from "./view.js";
import { say, speakOf, switchLanguage, translate } from "./wording.js";

function showHead(place) {
  model.shown = model.heads[place];
  speakOf(model.shown.name, model.classes);
  translate();
  document.dispatchEvent(new Event("head"));
  redraw();
}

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
  byId("head").replaceChildren(...model.heads.map(({ name }) => new Option(name)));
  byId("heads").hidden = model.heads.length === 1;
  showHead(0);
  byId("one").hidden = byId("many").hidden = false;
  byId("post").focus();
}

byId("language").addEventListener("click", () => {
  switchLanguage();
  translate();
  redraw();
});
byId("head").addEventListener("change", ({ target }) => showHead(target.selectedIndex));
byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting("page-error", () => start(byId("key").value.trim()));
});

translate();
reporting("page-error", () => start(null));
