"""Lemmatising on one core: words with both sides' caches warm, and a file of posts to CoNLL-U."""

import re
from collections.abc import Iterator
from pathlib import Path

import simplemma

from harness import Comparison, Inputs, bronca, compare, lines, one_core, rust_timer, seconds

TOKEN = re.compile(r"\w+|[^\w\s]")
TARGET = 10
# The two differ by convention on pronouns, articles, participles and names.
LEAST_AGREEMENT = 0.75


def words(inputs: Inputs) -> Comparison:
    posts = [tokens for line in lines(inputs.corpus) if (tokens := TOKEN.findall(line))]
    path = inputs.scratch / "words.tsv"
    path.write_text("".join("\t".join(post) + "\n" for post in posts), encoding="utf-8")

    # Its cache has room for every word, so each timed call is a hit.
    lemmatize = simplemma.Lemmatizer(cache_max_size=sum(map(len, posts))).lemmatize

    def peer() -> list[str]:
        return [lemmatize(token, "es") for post in posts for token in post]

    pairs = list(zip(rust_timer("analyser", "analyse", path)["lemmas"], peer(), strict=True))
    agreement = sum(ours.lower() == theirs.lower() for ours, theirs in pairs) / len(pairs)
    if agreement < LEAST_AGREEMENT:
        raise RuntimeError(f"bronca and simplemma agree on only {agreement:.0%} of the lemmas")

    return compare(
        f"lemmatising {len(pairs):,} tokens",
        "simplemma",
        TARGET,
        lambda: float(rust_timer("analyser", "time", path)["warm"]),
        lambda: seconds(peer),
        inputs.rounds,
    )


def conllu(posts: Path) -> bytes:
    """The peer's dictionary is loaded already, and it gives no parts of speech."""
    lemmatize, rows = simplemma.Lemmatizer(cache_max_size=1 << 20).lemmatize, []
    for number, post in enumerate(lines(posts), 1):
        rows.append(f"# sent_id = {number}\n# text = {post}\n")
        for place, token in enumerate(TOKEN.findall(post), 1):
            rows.append(f"{place}\t{token}\t{lemmatize(token, 'es')}\t_\t_\t_\t_\t_\t_\t_\n")
        rows.append("\n")
    return "".join(rows).encode()


def run(inputs: Inputs) -> Iterator[Comparison]:
    yield words(inputs)
    with one_core():
        comparison = compare(
            f"lemmatising a file of {len(lines(inputs.unlabelled)):,} posts, one core",
            "simplemma",
            TARGET,
            lambda: bronca("lemmatize", inputs.unlabelled),
            lambda: seconds(lambda: conllu(inputs.unlabelled)),
            inputs.rounds,
        )
    yield comparison
