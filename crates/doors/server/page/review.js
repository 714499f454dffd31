// The open file: its posts, each label with who gave it, and the corrections with their history.
// A post is its row, and a head is its place among the model's heads.

import { Scores } from "./scores.js";
import { keepCorrection, keepUpload } from "./storage.js";
import { announce } from "./view.js";

/** The one on show, or null. */
export let review = null;

export function showReview(next) {
  review = next;
  announce("opened", "relist", "redraw");
}

export class Review {
  #columns;
  /** By row, an object of labels under the server's field names. */
  #corrections;
  #history = [];
  #keptUpload = null;

  /** `columns` is the answer of /v1/files/score. */
  constructor(model, upload, columns, corrections) {
    this.model = { ...model };
    this.heads = model.heads;
    this.upload = upload;
    this.about = columns.about;
    this.ids = columns.id;
    this.texts = columns.text;
    this.rows = [...columns.id.keys()];
    this.served = new Scores(model, columns, model.heads.map((head) => head.threshold));
    /** Those on show, which may be a learned model's. */
    this.scores = this.served;
    this.shown = 0;
    /** Whether a sample is asked for the head on show alone. */
    this.asksOneLabel = false;
    /** Whether the browser failed to keep a correction. */
    this.isAtRisk = false;
    this.#columns = columns;
    this.#corrections = corrections;
  }

  /** A random sample is labelled blind, since it is there to check the model. */
  get isSample() {
    return this.about.is_sample;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** The heads that the reviewer is asked about. */
  get asked() {
    return this.asksOneLabel ? [this.shown] : [...this.heads.keys()];
  }

  isCorrected(row) {
    return this.#corrections.has(row);
  }

  /** A kept correction may have been made for another model, whose labels were of another kind. */
  #correction(row, head) {
    const label = this.#corrections.get(row)?.[this.heads[head].label_field];
    if (label === undefined) return undefined;
    const fits = this.model.classes ? this.heads.some(({ name }) => name === label) : typeof label === "boolean";
    return fits ? label : undefined;
  }

  /** By the reviewer, else the file, else the model. Null for a sample's post that awaits its label. */
  holds(row, head = this.shown) {
    const { name, label_field } = this.heads[head];
    const label = this.#correction(row, head) ?? this.#columns[label_field][row];
    if (label !== null) return this.model.classes ? label === name : label;
    return this.isSample ? null : this.scores.verdicts[head][row];
  }

  /** "person", "file", "model", or "" where there is no label. */
  source(row, head = this.shown) {
    const field = this.heads[head].label_field;
    if (this.#correction(row, head) !== undefined) return "person";
    if (this.#columns[field][row] !== null) return this.about.by_person[field]?.[row] ? "person" : "file";
    return this.isSample ? "" : "model";
  }

  isReviewed(row) {
    return this.heads.some((_, head) => this.source(row, head) === "person");
  }

  isPending(row) {
    return this.isSample ? this.source(row) === "" : this.source(row) !== "person";
  }

  /** Says that a label holds or does not, and what follows from that. Or picks a class. */
  choose(row, head, holds) {
    const { name, label_field } = this.heads[head];
    if (this.model.classes) return this.#correct(row, { [label_field]: name });
    // Were only the labels that hold to be answered, a sample would overstate them.
    const choices = new Map(this.isSample ? this.#asShown(row) : []).set(head, holds);
    this.#correct(row, this.#withImplications(choices, [head]));
  }

  /** Makes all of a post's labels the reviewer's own, as they stand. */
  confirm(row) {
    if (this.model.classes) return this.choose(row, this.asked.find((head) => this.holds(row, head)) ?? this.shown, true);
    const choices = new Map(this.#asShown(row));
    this.#correct(row, this.#withImplications(choices, this.asked.filter((head) => choices.get(head))));
  }

  #asShown(row) {
    return this.asked.map((head) => [head, this.holds(row, head) ?? false]);
  }

  #withImplications(choices, chosen) {
    for (const [narrow, wide] of this.asksOneLabel ? [] : this.model.implications) {
      if (chosen.includes(narrow) && choices.get(narrow)) choices.set(wide, true);
      if (chosen.includes(wide) && !choices.get(wide)) choices.set(narrow, false);
    }
    return Object.fromEntries([...choices].map(([head, holds]) => [this.heads[head].label_field, holds]));
  }

  #correct(row, labels) {
    this.#replace(row, { ...this.#corrections.get(row), ...labels });
  }

  /** Takes back all that the reviewer said of a post, in whichever sitting. */
  revert(row) {
    this.#replace(row, undefined);
  }

  #replace(row, labels) {
    this.#history.push({ row, before: this.#corrections.get(row) });
    this.#set(row, labels);
  }

  /** Gives the post whose correction was undone. */
  undo() {
    const { row, before } = this.#history.pop();
    this.#set(row, before);
    return row;
  }

  #set(row, labels) {
    if (labels) this.#corrections.set(row, labels);
    else this.#corrections.delete(row);
    // A file that was only looked at is not kept.
    this.#keptUpload ??= keepUpload(this.about.fingerprint, this.upload);
    const kept = keepCorrection(this.about.fingerprint, row, this.texts[row], labels);
    Promise.all([this.#keptUpload, kept]).catch(() => {
      this.isAtRisk = true;
      announce("redraw");
    });
    announce("redraw");
  }

  /** For the server: a list for each head, with a value for each post. */
  judgement() {
    const byHead = (cell) => this.heads.map((_, head) => this.rows.map((row) => cell(row, head)));
    return {
      probabilities: this.scores.probabilities,
      verdicts: this.scores.verdicts,
      labels: byHead((row, head) => this.holds(row, head)),
      sources: byHead((row, head) => this.source(row, head)),
    };
  }
}
