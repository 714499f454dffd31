// One model's scores of a file, and its verdicts at the reviewer's thresholds.

export class Scores {
  /** `columns` has the server's fields, and `thresholds` a value for each head. */
  constructor(model, columns, thresholds) {
    this.implications = model.implications;
    this.probabilities = model.heads.map((head) => columns[head.probability_field]);
    this.ownThresholds = thresholds;
    this.thresholds = [...thresholds];
    /** For each head, by row, the spans that are known so far. */
    this.spans = model.heads.map(() => new Map());
    if (model.classes) this.verdicts = model.heads.map(({ name }) => columns.class.map((chosen) => chosen === name));
    else this.#judge();
  }

  setThreshold(head, threshold) {
    this.thresholds[head] = threshold;
    this.#judge();
  }

  #judge() {
    this.verdicts = this.probabilities.map((column, head) => column.map((probability) => probability >= this.thresholds[head]));
    for (const [narrow, wide] of this.implications) {
      this.verdicts[wide] = this.verdicts[wide].map((holds, row) => holds || this.verdicts[narrow][row]);
    }
  }
}
