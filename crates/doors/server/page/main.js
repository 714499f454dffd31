// Starts the page.

import { connect, model } from "./api.js";
import "./downloads.js";
import { resume } from "./kept.js";
import { switchLanguage } from "./language.js";
import "./learning.js";
import "./post.js";
import "./queue.js";
import "./threshold.js";
import { announce, byId, translate, warn } from "./view.js";

async function start() {
  await connect();
  byId("caveat").hidden = !model.caveat;
  byId("one").hidden = byId("many").hidden = false;
  byId("post").focus();
  await resume();
}

byId("language").addEventListener("click", () => {
  switchLanguage();
  translate();
  warn("");
  announce("redraw");
});

translate();
start().catch((problem) => warn(problem.message));
