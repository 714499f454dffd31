"""How each stage's time grows with its rows, and shrinks with a second core."""

from collections.abc import Iterator
from contextlib import chdir

from harness import Figure, Inputs, bronca, write_corpus

SVM = "--recipe ngram-svm"
RNN = "--recipe galileo-2020-cnn --set train-rnn.epochs=1 --set embed.epochs=3"

# Each stage reads what those above it wrote. The networks get fewer rows, to keep this short.
SPARSE_STAGES = {
    "ingest": "ingest posts.txt --labels labels.txt --out corpus.parquet",
    "normalize": f"normalize corpus.parquet {SVM} --out normalized.parquet",
    "featurize": f"featurize normalized.parquet {SVM} --out features.parquet",
    "SMOTE": f"balance features.parquet {SVM} --set balance.method=smote --out mixed.parquet",
    "train-svm": f"train-svm features.parquet {SVM} --out model",
    "score, SVM": "score model corpus.parquet --out scores.parquet",
}
SEQUENCE_STAGES = {
    "ingest": SPARSE_STAGES["ingest"],
    "normalize, with lemmas": f"normalize corpus.parquet {RNN} --out normalized.parquet",
    "embed": f"embed normalized.parquet {RNN} --out vectors.parquet",
    "balance": f"balance normalized.parquet --vectors vectors.parquet {RNN} --out mixed.parquet",
    "train-rnn": "train-rnn normalized.parquet --vectors vectors.parquet "
    f"--synthetic mixed.parquet {RNN} --out model",
    "score, network": SPARSE_STAGES["score, SVM"],
}


def time_stages(stages: dict[str, str], threads: int, rounds: int) -> dict[str, float]:
    return {
        name: min(bronca(*command.split(), "--threads", threads) for _ in range(rounds))
        for name, command in stages.items()
    }


def run(inputs: Inputs) -> Iterator[Figure]:
    reported = set()
    for stages, rows, rounds in [
        (SPARSE_STAGES, 20_000, inputs.rounds),
        (SEQUENCE_STAGES, 2_000, 1),
    ]:
        with chdir(inputs.scratch):
            write_corpus(inputs, rows)
            small = time_stages(stages, 2, rounds)
            write_corpus(inputs, rows * 10)
            large, one_core = time_stages(stages, 2, rounds), time_stages(stages, 1, rounds)
        for name in stages:
            if name not in reported:
                reported.add(name)
                growth, gain = large[name] / small[name], one_core[name] / large[name]
                yield Figure(
                    f"{name}, {rows * 10:,} rows ({large[name]:.2f} s)",
                    f"{growth:.1f} times a tenth's time; {gain:.2f} times one core's speed",
                    "at most 12; at least 1.7",
                )
