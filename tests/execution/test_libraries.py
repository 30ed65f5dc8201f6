"""The field's libraries in a real confined runner, and what is reported when confinement refuses a call."""

from importlib.util import find_spec

import pytest

from grader.execution.launch.server import Server, can_confine
from grader.execution.probe import run_trusted

pytestmark = pytest.mark.skipif(not can_confine(), reason="this system cannot confine")

TABLE = "import pandas as pd\ntable = pd.DataFrame({'x': [1.0, 2, 3, 4], 'y': [3.0, 5, 7, 9]})\n"
SIX = {
    "duckdb": TABLE
    + """
import duckdb
for _ in range(3):
    try:
        duckdb.sql("select nothing from nowhere")
    except duckdb.Error:
        pass
table.to_csv("t.csv")
duckdb.connect("t.db").sql("create table t as select * from 't.csv'")
answer = duckdb.sql("select avg(y) as y from 't.csv'").df().y[0]
""",
    "polars": """
import polars as pl
pl.DataFrame({"k": [1, 1], "y": [5, 7]}).write_parquet("t.parquet")
pl.read_parquet("t.parquet").write_csv("t.csv")
answer = pl.scan_csv("t.csv").group_by("k").agg(pl.col("y").mean()).collect()["y"][0]
""",
    "statsmodels": TABLE
    + "import statsmodels.formula.api as smf\nanswer = 3 * smf.ols('y ~ x', table).fit().params['x']",
    "seaborn": TABLE + "import seaborn\nanswer = seaborn.barplot(table, y='y').patches[0].get_height()",
    "plotly": TABLE
    + "import plotly.express as px\nfigure = px.bar(table, 'x', 'y')\nfigure.to_json()\n"
    + "answer = figure.data[0].y.mean()",
    "altair": TABLE
    + "import altair\nanswer = altair.Chart(table, width=6).mark_bar().encode(x='x').to_dict()['width']",
    "xgboost": TABLE
    + "import xgboost\nmodel = xgboost.XGBRegressor(n_estimators=3, n_jobs=-1).fit(table[['x']], [6] * 4)\n"
    + "answer = model.predict(table[['x']])[0]",
    "torch": "import torch\nx = torch.tensor(3.0, requires_grad=True)\n(x * x).backward()\nanswer = x.grad",
    "tqdm": "from tqdm.auto import tqdm\nanswer = sum(tqdm(range(4)))",
    "tqdm.notebook": "from tqdm.notebook import tqdm, trange\nanswer = sum(tqdm(trange(4)))",
    "sqlite3": "import sqlite3\nanswer = sqlite3.connect('t.db').execute('select 6').fetchone()[0]",
    "asyncio": """
import asyncio
async def both():
    return sum(await asyncio.gather(asyncio.sleep(0.01, 2), asyncio.to_thread(abs, -4)))
answer = asyncio.run(both())
""",
    "multiprocessing.pool": """
from multiprocessing.pool import ThreadPool
with ThreadPool() as small, ThreadPool(64) as large:
    answer = sum(large.map(abs, small.map(abs, [-2, 4])))
""",
    "multiprocessing": """
import multiprocessing as mp
queue = mp.Queue()
worker = mp.Process(target=queue.put, args=(2,))
worker.start(), worker.join()
with mp.Pool(4) as pool, mp.get_context("spawn").Pool(mp.cpu_count()) as other:
    answer = queue.get() + sum(pool.starmap(pow, [(1, 2)])) + other.apply_async(abs, (-3,)).get()
""",
    "concurrent.futures": """
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(max_workers=4) as pool:
    answer = sum(pool.map(abs, [-2, 4], chunksize=2))
""",
}


@pytest.fixture(scope="module")
def server():
    with Server(confined=True) as server:
        server.preload(["pandas"], exercise=False)
        yield server


def value_of(server, code, expression):
    return run_trusted(server, "builtins", "eval", f"(exec({code!r}, globals()), {expression})[1]", {})


@pytest.mark.parametrize("library", SIX)
def test_a_library_works_confined(server, library):
    if not find_spec(library):
        pytest.skip(f"{library} is not installed")
    assert value_of(server, SIX[library], "float(answer)") == pytest.approx(6)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import absent_library.part", ("library", "absent_library")),
        (
            "import pandas; pandas.compat._optional.import_optional_dependency('absent')",
            ("library", "absent"),
        ),
        ("raise ImportError('This needs more. Try `pip install -U absent`.')", ("library", "absent")),
        ("import my_helpers", None),
        ("import utils", None),
        ("import numpy.absent", None),
        ("from numpy import absent", None),
        ("import subprocess; subprocess.run(['/bin/true'])", ("process", "")),
        ("import os; os.fork()", ("process", "")),
        ("import socket; socket.socket()", ("network", "")),
        (f"open({__file__!r})", ("file", __file__[:100])),
        (f"try: open({__file__!r})\nexcept OSError: raise ValueError from None", ("file", __file__[:100])),
        ("import os; os.symlink('a', 'b')", ("system call", "")),
        ("open('absent.csv')", None),
        ("1 / 0", None),
    ],
)
def test_an_obstacle_is_told_from_a_mistake(server, code, expected):
    attempt = f"""
from grader.execution.runner.errors import obstacle
try:
    exec({code!r})
except Exception as error:
    found = obstacle(error)
"""
    assert value_of(server, attempt, "found and (found.cause, found.name)") == expected
