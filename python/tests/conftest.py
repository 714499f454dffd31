import bronca
import pandas as pd
import pytest
from support import CLASSES, LABELS, MENTIONS, SAMPLE, TEXTS, TINY_NETWORK, run


@pytest.fixture(scope="session")
def linear_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linear") / "model"
    run("bronca", "train", SAMPLE, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def neural_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural") / "model"
    settings = [f"--set={key}={value}" for key, value in TINY_NETWORK.items()]
    run(
        "bronca",
        "train",
        SAMPLE,
        "--recipe",
        "galileo-2020-gru",
        *settings,
        "--force",
        "--out",
        folder,
    )
    return folder


def _trained(tmp_path_factory, columns, *flags):
    scratch = tmp_path_factory.mktemp("task")
    pd.DataFrame({"text": TEXTS, **columns}).to_csv(scratch / "posts.csv", index=False)
    run("bronca", "train", scratch / "posts.csv", *flags, "--out", scratch / "model")
    return scratch / "model"


@pytest.fixture(scope="session")
def labels_folder(tmp_path_factory):
    columns = {"rude": LABELS, "mention": MENTIONS}
    return _trained(tmp_path_factory, columns, "--label-column", "rude,mention")


@pytest.fixture(scope="session")
def classes_folder(tmp_path_factory):
    return _trained(tmp_path_factory, {"label": CLASSES}, "--classes")


@pytest.fixture(params=["linear", "labels", "classes"])
def task_folder(request):
    return request.getfixturevalue(f"{request.param}_folder")


@pytest.fixture(params=["linear", "neural"])
def folder(request):
    return request.getfixturevalue(f"{request.param}_folder")


@pytest.fixture(scope="session")
def model(linear_folder):
    return bronca.load(linear_folder)
