// The table with its labels, and the report.

import { exportTable, reportOn } from "./api.js";
import { review } from "./review.js";
import { byId, element, onClickAwait } from "./view.js";

/** Some browsers read the blob only once the user has said where to save it. */
const KEPT_MS = 10 * 60_000;

/** Names the download after the upload, such as `posts.labelled.csv`. */
export function save(blob, { file }, ending) {
  const stem = file.name.replace(/(\.labelled)?\.\w+(\.gz|\.zst)?$/, "");
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}.${ending}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

/** Another file may be opened while the server is at work. */
function offer(id, ending, make) {
  onClickAwait(byId(id), async () => {
    const { upload } = review;
    save(await make(), upload, ending);
  });
}

offer("download", "labelled.csv", () => exportTable(review, "csv"));
offer("download-xlsx", "labelled.xlsx", () => exportTable(review, "xlsx"));
offer("report", "report.html", () => reportOn(review, false));
offer("public-report", "public-report.html", () => reportOn(review, true));
