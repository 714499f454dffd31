"""Gathers what the ready models learn from: python models/corpus.py CORPORA OUT

Writes OUT/posts.parquet, with the five labels, a split and a source; the forms of it that the two
kinds of member learn from; and the tweets that have no label.
models/README.md says what CORPORA holds.
"""

import gzip
import hashlib
import json
import sys
from pathlib import Path

import english
import pandas as pd

DATA = Path(__file__).resolve().parent.parent / "data"
LABELS = ["aggressive", "hate", "threat", "sexual", "vulgar"]
FIRST_PRIMER = ["arguments", "name-calling", "swearing"]
# Close pairs stand next to each other, so invented posts are held out in runs.
RUN = 25
HELD_OUT_RUN = 12
TWEET_WEIGHT = 3


def table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=3, dtype={"hash": str}, keep_default_na=False)


def tweets(folder: Path) -> pd.DataFrame:
    texts = []
    for path in sorted(folder.glob("*.json.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts += [json.loads(line)["text"] for line in lines]
    hashes = [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]
    return pd.DataFrame({"hash": hashes, "text": texts}).drop_duplicates("hash")


def real(all_tweets: pd.DataFrame) -> pd.DataFrame:
    """The random sample is held out whole, and of the others an eighth."""
    parts = [table(path).assign(source=path.stem) for path in sorted(DATA.glob("real/*.tsv"))]
    labels = pd.concat(parts)
    rows = labels.merge(all_tweets, on="hash")
    if len(rows) < len(labels):
        sys.exit(f"{len(labels) - len(rows)} labelled tweets are not in tweets-unlabelled/")
    is_held_out = (rows.source == "random") | rows.hash.str[0].isin(["0", "1"])
    return rows.assign(split=is_held_out.map({True: "test", False: "train"}))


def invented(path: Path) -> pd.DataFrame:
    rows = table(path).astype(dict.fromkeys(LABELS, float))
    is_held_out = (rows.index // RUN) % HELD_OUT_RUN == HELD_OUT_RUN // 2
    # Real posts alone calibrate the two labels that they have enough of.
    rows.loc[is_held_out, ["aggressive", "vulgar"]] = None
    return rows.assign(
        source=path.parent.relative_to(DATA).as_posix(),
        split=["test" if it else "train" for it in is_held_out],
    )


def for_encoder(posts: pd.DataFrame) -> pd.DataFrame:
    """Fewer of the posts that teach least for their time: calm tweets, and the commoner English."""
    is_calm_tweet = posts.source.str.startswith("round-") & (posts[LABELS].sum(axis="columns") == 0)
    is_common_english = (posts.source == "english") & (posts.threat != 1) & (posts.sexual != 1)
    is_spare = (is_calm_tweet | is_common_english) & (posts.split == "train")
    return posts[~is_spare | (posts.index % 2 == 0)]


def for_linear(posts: pd.DataFrame) -> pd.DataFrame:
    """Leaves `hate` open in half of the other attacks, so that hostility itself counts towards it.

    Real tweets are repeated, since the invented posts would otherwise outweigh them.
    """
    is_trained = posts.split == "train"
    is_other_attack = is_trained & (posts.aggressive == 1) & (posts.hate == 0)
    posts = posts.assign(hate=posts.hate.mask(is_other_attack & (posts.index % 2 == 0)))
    tweets = posts[is_trained & posts.source.str.startswith("round-")]
    return pd.concat([posts, *[tweets] * (TWEET_WEIGHT - 1)])


def main(corpora: Path, out: Path) -> None:
    all_tweets = tweets(corpora / "tweets-unlabelled")
    parts = [
        real(all_tweets),
        *map(invented, sorted(DATA.glob("invented/*.tsv"))),
        *(table(DATA / f"primer/{name}.tsv").assign(source="primer") for name in FIRST_PRIMER),
        english.posts(corpora / "english").assign(source="english"),
    ]
    first_round = sum(map(len, parts))
    parts.append(table(DATA / "primer/wider.tsv").assign(source="primer"))
    parts += map(invented, sorted(DATA.glob("invented/round-2/*.tsv")))
    posts = pd.concat(parts, ignore_index=True).fillna({"split": "train"})
    out.mkdir(parents=True, exist_ok=True)
    posts = posts[["text", *LABELS, "split", "source"]]
    posts.to_parquet(out / "posts.parquet", index=False)
    for_linear(posts).to_parquet(out / "linear-posts.parquet", index=False)
    for_encoder(posts.head(first_round)).to_parquet(out / "encoder-posts.parquet", index=False)
    unlabelled = all_tweets[~all_tweets.text.isin(posts.text)]
    unlabelled[["text"]].to_parquet(out / "unlabelled.parquet", index=False)
    print(posts.value_counts(["source", "split"]).sort_index().to_string())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
