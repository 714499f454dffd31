"""Real PySpark, with two executor processes on this machine."""

import os
import shutil
import sys
from pathlib import Path

import bronca
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from logged_model import LoggedModel
from support import INSULT, TEXTS, run

pytestmark = pytest.mark.spark

ROWS = 1_000_000
PARTITIONS = 8


@pytest.fixture(scope="module")
def load_log(tmp_path_factory):
    return tmp_path_factory.mktemp("spark") / "loads.tsv"


@pytest.fixture(scope="module")
def spark(load_log):
    from pyspark.sql import SparkSession

    paths = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    os.environ.update(
        PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13"
    )
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.sql.files.minPartitionNum": PARTITIONS,
        "spark.executorEnv.PYTHONPATH": paths,
        "spark.executorEnv.LOAD_LOG": load_log,
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as session:
        yield session


def test_a_million_rows_get_the_command_lines_scores(spark, linear_folder, load_log, tmp_path):
    from bronca.spark import score

    posts, ours, theirs = (tmp_path / f"{name}.parquet" for name in ("posts", "spark", "command"))
    texts = [f"{TEXTS[row % len(TEXTS)]} {TEXTS[row // len(TEXTS)]}" for row in range(ROWS)]
    pq.write_table(pa.table({"id": range(ROWS), "text": texts}), posts, row_group_size=25_000)
    run("bronca", "score", linear_folder, posts, "--out", theirs)

    copy = shutil.copytree(linear_folder, tmp_path / "model")
    model = bronca.load(copy)
    model.__class__ = LoggedModel
    shutil.rmtree(copy)
    frame = spark.read.parquet(str(posts))
    score(frame, model).write.parquet(str(ours))

    found, expected = pq.read_table(ours).sort_by("id"), pq.read_table(theirs)
    for column in ("text", "probability", "aggressive"):
        assert found[column].equals(expected[column]), column
    loads = [tuple(line.split("\t")) for line in load_log.read_text().splitlines()]
    assert len({executor for executor, _ in loads}) == 2
    assert len(set(loads)) == len(loads) < frame.rdd.getNumPartitions()


def test_nulls_and_other_columns_stay(spark, linear_folder, model):
    from bronca.spark import score

    columns = "tuit string, Probability int, tags array<string>"
    frame = spark.createDataFrame([(INSULT, 1, ["a"]), (None, 2, None)], columns)
    scored = score(frame, linear_folder, text_column="tuit")
    assert scored.columns == ["tuit", "input_Probability", "tags", "probability", "aggressive"]
    assert [tuple(row) for row in scored.collect()] == [
        (INSULT, 1, ["a"], model.score([INSULT])["probability"][0], True),
        (None, 2, None, None, None),
    ]
    with pytest.raises(ValueError, match="tuit"):
        score(frame, model)
    with pytest.raises(TypeError, match="cast it to string"):
        score(frame, model, text_column="tags")


def test_any_task_is_scored_beside_columns_of_any_name(spark, task_folder):
    from bronca.spark import score

    names = ["tweet.text", "author.username", "a`b"]
    frame = spark.createDataFrame([(INSULT, "ana", 1), (None, "eva", 2)]).toDF(*names)
    scored, expected = score(frame, task_folder, names[0]), bronca.load(task_folder).score([INSULT])
    assert scored.columns == [*names, *expected]
    assert [tuple(row) for row in scored.collect()] == [
        (INSULT, "ana", 1, *(cells[0] for cells in expected.values())),
        (None, "eva", 2, *(None for _ in expected)),
    ]


def test_ready_is_the_default(spark):
    from bronca.spark import score

    (row,) = score(spark.createDataFrame([(INSULT,)], "text string")).collect()
    expected = {name: column[0] for name, column in bronca.load().score([INSULT]).items()}
    assert row.asDict() == {"text": INSULT, **expected}
