// The server's errors and remarks are in English and name flags. The page words them by their kind.

import { canSay, say } from "./language.js";

const KIND_OF_STATUS = { 403: "forbidden", 413: "tooLarge", 429: "busy", 503: "slow" };

export class Problem extends Error {
  /** `detail` has a `kind`, and the values for its sentence. */
  constructor(detail, original = "") {
    super();
    Object.assign(this, { detail, original });
  }

  get message() {
    return worded("problem", this.detail);
  }
}

export async function problemOf(response) {
  const { error } = await response.json().catch(() => ({}));
  const detail = error?.details?.[0] ?? { kind: KIND_OF_STATUS[response.status] ?? "failed" };
  return new Problem(detail, error?.message);
}

/** `family` is "problem" or "remark". */
export function worded(family, { kind, place, ...values }) {
  const name = canSay(`${family}.${kind}`) ? `${family}.${kind}` : `${family}.other`;
  return say(name, { ...values, place: place && say(`place.${place.unit}`, { number: String(place.number) }) });
}
