import json

import pytest

from domain.limits import Limits
from domain.maps.facts import Cell
from tests.maps.support import Mapped
from tests.support import Repo, Store

PICTURE = "iVBORw0KGgo" + "QUJD" * 100


def code(source, output=PICTURE):
    outputs = [{"output_type": "display_data", "data": {"image/png": output, "x": float("nan")}}]
    return {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": outputs}


def markdown(source):
    return {"cell_type": "markdown", "source": source}


def notebook(*cells, language="python"):
    metadata = {"kernelspec": {"name": "k", "language": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)


TIDES = (
    markdown(f"# Tides\n\nIt's the spring surge.\n![](data:image/png;base64,{PICTURE})"),
    code("%matplotlib inline\n!pip install gauges\nfrom gauges import read_gauge"),
    code(""),
    code("limit = 3\n\ndef highest_tide(port):\n    !ls\n    return max(read_gauge(port))"),
    code("%time peak = highest_tide('Brest')\nprint(peak)"),
)
GAUGES = {"gauges.py": "def read_gauge(port): ..."}


@pytest.fixture
def tides(repo):
    return repo.write(GAUGES | {"tides.ipynb": notebook(*TIDES)})


def test_a_notebook_has_symbols_imports_and_calls_and_none_of_its_outputs(store, tides):
    mapped = Mapped(store, tides)

    assert mapped.skipped == {}
    assert mapped.symbols["tides.ipynb::highest_tide"].cell == Cell(4, (3, 5))
    assert not mapped.lacks(
        "tides.ipynb depends-on gauges.py",
        "tides.ipynb::highest_tide depends-on gauges.py::read_gauge",
    )
    stored = store.everything_stored()
    assert b"highest_tide('Brest')" in stored
    assert (b"QUJDQUJD" in stored, b"cell_type" in stored) == (False, False)


def test_every_answer_cites_the_cell(satchel, tides):
    def printed(*words):
        result = satchel(*words, cwd=tides.path)
        return result.stdout + result.stderr

    pack = printed("pack", "highest_tide")
    citation = pack.partition("] tides.ipynb[cell 4]:3-5 highest_tide\ndef")[0].rpartition("[")[2]

    assert "tides.ipynb[cell 4]:3-5" in printed("open", citation)
    assert "tides.ipynb[cell 1]:1-4 Tides" in printed("search", "spring surge")
    assert "tides.ipynb[cell 4]:3" in printed("map", "find", "highest_tide")
    assert "tides.ipynb[cell 5]:1" in printed("map", "neighbours", "highest_tide")
    assert "tides.ipynb:" not in pack


def test_running_a_notebook_again_makes_no_new_version(store, tides):
    before = store.index(tides).version
    again = [one | {"outputs": [], "execution_count": 7, "id": "a"} for one in TIDES]

    assert store.index(tides.write({"tides.ipynb": notebook(*again)})).version == before


@pytest.mark.parametrize(
    "source",
    [
        "files = !ls *.csv\nif files:\n    %cd (data\nlen?\n??print",
        "!echo it's \\\n  (continued",
        "%%bash\ndef phantom():\n  echo (",
        "%%writefile a.py\ndef phantom(): ...",
        "pip install -U gauges",
        'text = """\n!not a command"""\nrest = (7\n  %size)',
        "unfinished = max(1,",
        'unfinished = """',
        "# %% cell 9 [markdown]\n",
    ],
)
def test_no_cell_spoils_the_next(store, repo, source):
    cells = code(source), code("%%time\ndef after():\n    return 1")

    mapped = Mapped(store, repo.write({"a.ipynb": notebook(*cells)}))

    assert {key: one.cell for key, one in mapped.symbols.items()} == {
        "a.ipynb::after": Cell(2, (2, 3))
    }


def test_each_cell_is_masked_as_what_it_is(store, repo):
    secret = "Zq81Lm4Xc7Vb2Nw9Rt5"
    cells = (
        markdown(f"Read data/*.csv with\n\npassword: {secret}a"),
        code(f'api_key = "{secret}b"\npassword = typed_password2\n%env DB_PASSWORD={secret}c'),
        code(f"!export API_TOKEN={secret}d"),
        code(f"%%bash\nDB_PASSWORD={secret}e"),
        code(f"%%writefile app.yaml\npassword: {secret}f", output=secret),
    )

    store.index(repo.write({"a.ipynb": notebook(*cells)}))

    stored = store.everything_stored()
    assert b"password = typed_password2" in stored
    assert secret.encode() not in stored


def test_other_kernels_formats_and_broken_files_get_a_result_or_a_reason(store, repo):
    old_cells = [
        {"cell_type": "heading", "level": 2, "source": ["Old"]},
        {"cell_type": "code", "language": "python", "input": ["def old():\n", "  print 'a'"]},
    ]
    files = {
        "old.ipynb": json.dumps({"nbformat": 3, "worksheets": [{"cells": old_cells}]}),
        "deno.ipynb": notebook(code("function f(a: number) {}"), language="TypeScript"),
        "saved.IPYNB": notebook(code("x = '\ud83d'\r\ndef wide(): ...")).encode("utf-16"),
        "stats.ipynb": notebook(code("fit <- function(x) x"), language="R"),
        "prose.ipynb": notebook(markdown("Words")),
        "new.ipynb": b"",
        "cut.ipynb": notebook(code("a"))[:-9],
        "other.ipynb": '{"cells": 1}',
        ".ipynb_checkpoints/a-checkpoint.ipynb": notebook(code("def stale(): ...")),
    }

    mapped = Mapped(store, repo.write(files))

    assert set(mapped.symbols) == {"old.ipynb::old", "deno.ipynb::f", "saved.IPYNB::wide"}
    assert mapped.skipped == {
        "stats.ipynb": "no grammar",
        "cut.ipynb": "parse failure",
        "other.ipynb": "parse failure",
        ".ipynb_checkpoints/a-checkpoint.ipynb": "generated or minified",
    }
    assert "stats.ipynb[cell 1]:1\nfit <- function" in store.pack(repo, "fit in stats.ipynb").block


@pytest.mark.parametrize("revision", [None, "HEAD"])
def test_outputs_count_against_the_limit_for_documents_alone(tmp_path, revision):
    store = Store(tmp_path / "home", limits=Limits(file_bytes=1000, document_bytes=9000))
    files = {
        "plots.ipynb": notebook(code("def plot(): ...", "A" * 5000)),
        "film.ipynb": notebook(code("a", "A" * 9000)),
        "long.ipynb": notebook(code("a" * 1000)),
    }
    repo = Repo.create(tmp_path / "shop").write(files)
    repo.commit("One")

    mapped = Mapped(store, repo, revision)

    assert set(mapped.symbols) == {"plots.ipynb::plot"}
    assert mapped.skipped == {"film.ipynb": "too large", "long.ipynb": "too large"}
