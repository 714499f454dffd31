"""Macro F1 over several labels or classes, beside scikit-learn's n-gram SVM on the same folds."""

import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from _linear import cross_validate, ngrams, parser


def scikit_learn_verdicts(rows: pd.DataFrame, truths: list[str]) -> pd.DataFrame:
    """One balanced SVM for each column of true labels, over one count of the n-grams."""
    verdicts = []
    for fold, test in rows.groupby("fold"):
        train, vectorizer = rows[rows.fold != fold], ngrams()
        known, new = vectorizer.fit_transform(train.text), vectorizer.transform(test.text)
        svm = LinearSVC(class_weight="balanced")
        columns = {truth: svm.fit(known, train[truth]).predict(new) for truth in truths}
        verdicts.append(pd.DataFrame(columns, index=test.index))
    return pd.concat(verdicts).sort_index()


def main() -> None:
    options, corpus = parser(__doc__).parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = cross_validate(corpus, options, Path(folder))
    truths = [column for column in rows.columns if column.startswith("label")]
    ours = rows[["class" if it == "label" else it.removeprefix("label_") for it in truths]]
    theirs = scikit_learn_verdicts(rows, truths)
    for system, verdicts in ((options.recipe, ours), ("scikit-learn", theirs)):
        print(f"{system}: macro F1 {f1_score(rows[truths], verdicts, average='macro'):.3f}")


if __name__ == "__main__":
    main()
