// Opens a file: one that is chosen, dropped or kept, or the last one again with other options.

import { connect, model, scoreFile } from "./api.js";
import { say } from "./language.js";
import { Problem } from "./problems.js";
import { showReading } from "./reading.js";
import { Review, review, showReview } from "./review.js";
import { keptCorrections } from "./storage.js";
import { byId } from "./view.js";

/** The upload that was chosen last, which may be unreadable or still on its way. */
let latest = null;

export async function open(file, options = {}) {
  if (!file || (review?.isAtRisk && !confirm(say("discard")))) return;
  const upload = (latest = { file, options });
  const again = (changed) => open(upload.file, changed);
  showReading({ upload, again, isWaiting: true });
  try {
    const next = await read(upload);
    if (upload !== latest) return;
    showReading({ upload, again, about: next.about });
    showReview(next);
    byId("review-title").focus({ preventScroll: true });
    byId("reading").scrollIntoView();
  } catch (problem) {
    if (upload === latest) showReading({ upload, again, problem });
  }
}

async function read(upload) {
  // The server may have taken up another model.
  await connect();
  if (upload.file.size > model.limits.file_bytes) throw new Problem({ kind: "largeFile" });
  // A copy, since the file goes to the server again later, and may have changed on disk by then.
  const bytes = await upload.file.arrayBuffer().catch(() => Promise.reject(new Problem({ kind: "notAFile" })));
  upload.file = new File([bytes], upload.file.name);
  const columns = await scoreFile(upload);
  if (columns.id.length === 0) throw new Problem({ kind: "empty" });
  const corrections = await keptCorrections(columns.about.fingerprint, columns.text).catch(() => new Map());
  return new Review(model, upload, columns, corrections);
}

export function close() {
  latest = null;
  showReading(null);
  showReview(null);
}

byId("file").addEventListener("change", ({ target }) => {
  open(target.files[0]);
  // Otherwise the same file could not be chosen again.
  target.value = "";
});

// The whole page takes a file: a near miss would otherwise make the browser leave it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && model.heads) open(event.dataTransfer.files[0]);
  });
}
