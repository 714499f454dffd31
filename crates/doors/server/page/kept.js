// The reviews that this browser keeps, to go on with or to clear.

import { moment, say } from "./language.js";
import { close, open } from "./opening.js";
import { review } from "./review.js";
import { forget, keptUploads } from "./storage.js";
import { afterPause, button, byId, element, on, onClickAwait } from "./view.js";

let uploads = [];

/** After a reload, the tab goes on with the review that it had. */
export async function resume() {
  await refresh();
  const upload = uploads.find(({ fingerprint }) => fingerprint === history.state?.fingerprint);
  if (upload) await open(upload.file, history.state.options);
}

async function refresh() {
  uploads = await keptUploads().catch(() => []);
  draw();
}

function isOpen({ fingerprint }) {
  return fingerprint === review?.about.fingerprint;
}

function draw() {
  const others = uploads.filter((upload) => !isOpen(upload));
  byId("kept").hidden = others.length === 0;
  byId("kept-files").replaceChildren(...others.map(entry));
  byId("forget").hidden = !uploads.some(isOpen);
  byId("keeping").textContent = say(review?.isAtRisk ? "notKeeping" : "keeping");
  byId("keeping-line").classList.toggle("error", review?.isAtRisk ?? false);
}

function entry(upload) {
  const { file, options, posts, time } = upload;
  const progress = [say("keptPosts", { posts }), ...(posts > 0 ? [moment(time)] : [])].join(" · ");
  const clearing = button({ className: "small" }, say("clear"));
  onClickAwait(clearing, () => clear(upload));
  const about = element("p", {}, element("strong", {}, file.name), " ", element("span", { className: "muted" }, progress));
  return element("li", {}, about, button({ className: "small", onclick: () => open(file, options) }, say("goOn")), clearing);
}

async function clear(upload) {
  if (!confirm(say("clearSure", { name: upload.file.name }))) return;
  await forget(upload.fingerprint);
  if (isOpen(upload)) close();
}

onClickAwait(byId("forget"), () => clear(uploads.find(isOpen)));
on("opened", () => history.replaceState(review && { fingerprint: review.about.fingerprint, options: review.upload.options }, ""));
on("kept", afterPause(refresh));
on("redraw", draw);
addEventListener("beforeunload", (event) => review?.isAtRisk && event.preventDefault());
