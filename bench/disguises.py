"""F1 of a recipe and of scikit-learn when every long word of the tested posts is disguised."""

import random
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score

from _linear import baseline, cross_validate, parser, score, train

# Four letters or more, outside a mention.
LONG_WORD = re.compile(r"(?<![@\w])[^\W\d_]{4,}\b")
Disguise = Callable[[str], str]
chance = random.Random(0)


def swapping(letters: str, stand_ins: str) -> Disguise:
    return lambda word: word.translate(str.maketrans(letters, stand_ins))


def stretch_last(word: str) -> str:
    return word + word[-1] * 4


def stretch_any(word: str) -> str:
    at = chance.randrange(len(word))
    return word[:at] + word[at] * chance.randint(2, 5) + word[at:]


SINGLE: dict[str, Disguise] = {
    "digits for vowels": swapping("aeioAEIO", "43104310"),
    "digits for vowels, s and t": swapping("aeiostAEIOST", "431057431057"),
    "symbols for a, i and s": lambda word: word[0] + swapping("ais", "@!$")(word[1:]),
    "dots between letters": ".".join,
    "spaces between letters": " ".join,
    "the last letter stretched": stretch_last,
    "any letter stretched": stretch_any,
    "Cyrillic look-alikes": swapping(
        "aceiopxyAEO", "\u0430\u0441\u0435\u0456\u043e\u0440\u0445\u0443\u0410\u0415\u041e"
    ),
    "zero-width spaces": "\u200b".join,
}
DISGUISES: dict[str, Disguise] = {
    "none": lambda word: word,
    **SINGLE,
    "one of those for each word": lambda word: chance.choice(list(SINGLE.values()))(word),
}


def disguised(texts: pd.Series, disguise: Disguise) -> list[str]:
    return [LONG_WORD.sub(lambda word: disguise(word[0]), text) for text in texts]


def decide(test: pd.DataFrame, model: Path, peer: Any, scratch: Path) -> pd.DataFrame:
    """Both sides' decisions on the rows, under each disguise."""
    tested = pd.concat(
        test.assign(disguise=name, text=disguised(test.text, disguise))
        for name, disguise in DISGUISES.items()
    )
    ours = score(model, tested.text.tolist(), scratch).aggressive
    return tested.assign(ours=ours.to_numpy(), theirs=peer.predict(tested.text))


def show_f1(decided: pd.DataFrame, system: str) -> None:
    print(f"| disguise | {system} | scikit-learn |\n|---|--:|--:|")
    for name, posts in decided.groupby("disguise", sort=False):
        ours, theirs = (f1_score(posts.label, posts[side]) for side in ("ours", "theirs"))
        print(f"| {name} | {ours:.3f} | {theirs:.3f} |")


def main() -> None:
    options, corpus = parser(__doc__).parse_known_args()
    decided = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = cross_validate(corpus, options, scratch)
        for fold, test in rows.groupby("fold"):
            others = rows[rows.fold != fold]
            model = train(others, options.recipe, scratch)
            decided.append(decide(test, model, baseline(others), scratch))
    show_f1(pd.concat(decided), options.recipe)


if __name__ == "__main__":
    main()
