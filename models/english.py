"""The English corpora under the five labels. A label that a source does not judge is left empty."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

# Longer posts cost the encoder most of its time, and are least like those that it will score.
LONGEST = 240


def clear_vote(share: pd.Series) -> pd.Series:
    """1 where half of the votes or more say so, 0 where none does, and else nothing."""
    return pd.Series(1.0, index=share.index).where(share >= 0.5).mask(share == 0, 0.0)


def toxic_spans(folder: Path) -> pd.DataFrame:
    names = ("comments", "annotations", "spans")
    comments, votes, spans = (pd.read_csv(folder / f"toxic-spans/{name}.csv") for name in names)

    def share(*kinds: str) -> pd.Series:
        marked = votes.annotation.isin(spans.annotation[spans.type.isin(kinds)])
        return comments.comment_id.map(marked.groupby(votes.comment_id).mean())

    attacks = clear_vote(share("Insult", "Identity based Attack", "Threat"))
    return pd.DataFrame(
        {
            "text": comments.comment_text,
            # Every comment here was found toxic before, so no vote does not mean calm.
            "aggressive": attacks.where(attacks == 1),
            "hate": clear_vote(share("Identity based Attack")),
            "threat": clear_vote(share("Threat")),
        }
    )


def edos(folder: Path) -> pd.DataFrame:
    rows = pd.read_csv(folder / "edos.csv")
    text = rows.text.str.replace("[USER]", "@USUARIO").str.replace("[URL]", "<URL>")
    is_threat = rows.label_category.str.startswith("1.")
    return pd.DataFrame({"text": text, "hate": rows.label_sexist == "sexist", "threat": is_threat})


def measuring_hate_speech(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "measuring-hate-speech.csv").rename(columns={"label": "hate"})


def davidson(folder: Path) -> pd.DataFrame:
    """Its other labels are known to over-flag African American English."""
    rows = pd.read_csv(folder / "davidson.csv")
    return pd.DataFrame({"text": rows.tweet, "vulgar": rows["class"].map({1: 1, 2: 0})})


def hatemoji(folder: Path) -> pd.DataFrame:
    rows = pd.concat(
        pd.read_csv(folder / f"hatemoji/{name}.csv") for name in ("train", "validation")
    )
    is_threat = rows.type == "threateninglanguage"
    return pd.DataFrame({"text": rows.text, "hate": rows.label_gold, "threat": is_threat})


def openai_moderation(folder: Path) -> pd.DataFrame:
    rows = pd.read_json(folder / "openai-moderation.jsonl.gz", lines=True)
    rows = rows[rows.S3 != 1]
    is_calm = rows[["S", "H", "V", "HR"]].sum(axis="columns", skipna=False) == 0
    aggressive = rows.HR.where((rows.HR == 1) | is_calm)
    labels = {"aggressive": aggressive, "hate": rows.H, "threat": rows.V, "sexual": rows.S}
    return pd.DataFrame({"text": rows.prompt, **labels})


def convabuse(folder: Path) -> pd.DataFrame:
    votes = pd.read_csv(folder / "convabuse.csv")
    votes["abuse"] = votes[["is_abuse.-1", "is_abuse.-2", "is_abuse.-3"]].sum(axis="columns")
    shares = votes.groupby("user")[["abuse", "type.sex_harassment"]].mean().reset_index()
    sexual = clear_vote(shares["type.sex_harassment"])
    return pd.DataFrame(
        {"text": shares.user, "aggressive": clear_vote(shares.abuse), "sexual": sexual}
    )


def surge(folder: Path) -> pd.DataFrame:
    rows = pd.read_csv(folder / "surge.csv")
    return pd.DataFrame({"text": rows.text, "aggressive": rows.is_toxic == "Toxic"})


# Each source, with the most posts to take for any one combination of its labels.
SOURCES: list[tuple[Callable[[Path], pd.DataFrame], int]] = [
    (toxic_spans, 400),
    (edos, 2000),
    (measuring_hate_speech, 1800),
    (davidson, 200),
    (hatemoji, 250),
    (openai_moderation, 200),
    (convabuse, 250),
    (surge, 450),
]


def posts(folder: Path) -> pd.DataFrame:
    """A sample of each source in which rare labels, such as threats, are kept whole."""
    samples = []
    for read, most in SOURCES:
        rows = read(folder).dropna(subset="text").reset_index(drop=True)
        labels = [column for column in rows if column != "text"]
        rows = rows[rows.text.str.len() <= LONGEST].dropna(subset=labels, how="all")
        rows = rows.astype(dict.fromkeys(labels, float)).sample(frac=1, random_state=0)
        samples.append(rows.groupby(labels, dropna=False).head(most))
    english = pd.concat(samples, ignore_index=True)
    is_implied = (english[["hate", "threat", "sexual"]] == 1).any(axis="columns")
    english.loc[is_implied, "aggressive"] = 1.0
    return english
