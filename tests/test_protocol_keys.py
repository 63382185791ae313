"""The two forms of a table under `data`."""

import pytest
from gating import protocol

from prereg_ledger import InvalidInput
from prereg_ledger.text import yamlio


@pytest.mark.parametrize(
    ("table", "glob"),
    [
        ("./out/*.json", "out/*.json"),
        ("'out/{literal}.json'", "out/{literal}.json"),
        ("{files: 'out/{arm}/seed_{seed}.json'}", "out/*/seed_*.json"),
        ("{files: 'out/{a}{b}/**/{c}*'}", "out/*/**/*"),
        ("{files: 'out/[{]a}.csv'}", "out/[{]a}.csv"),
    ],
)
def test_each_table_has_a_plain_glob(table, glob):
    keys = protocol(f"data: {{t: {table}}}")
    assert (keys.table_globs, keys.claimed) == ({"t": glob}, (glob,))


def test_both_forms_are_written_as_they_were_read():
    keys = "data:\n  a: out/a.csv\n  b:\n    files: out/b.csv\n    key:\n      arm:\n      - new\n    pair: arm\n"
    assert yamlio.dump(protocol(keys)).decode() == keys


@pytest.mark.parametrize(
    ("keys", "needed"),
    [
        ("data: {t: a.csv}\nmetrics: {m: 'not (mean(t[\"sd (mm)\"]) > 1)'}", False),
        ("data: {t: {files: a.csv}}", True),
        ("metrics: {m: sqrt (2)}", True),
        ("gates: [{id: g, verdict: V, when: ci_low(m) > 0}]", True),
    ],
)
def test_new_keys_and_functions_need_format_2(keys, needed):
    assert protocol(keys).needs_format_2 is needed


@pytest.mark.parametrize(
    ("lines", "message", "line"),
    [
        ("keys: [seed]", "Did you mean `key`", 4),
        ("key: {seed: []}", "give each column its values", 4),
        ("key: [{seed: 1}]", "write a list of columns", 4),
        ("key: {seed: [1, 1]}", "twice", 4),
        ("rows: many", "valid integer", 4),
        ("pair: arm", "`key` must name it", 2),
    ],
)
def test_mistake_in_a_table_has_its_line(lines, message, line):
    with pytest.raises(InvalidInput) as caught:
        protocol(f"data:\n  t:\n    files: a.csv\n    {lines}\n")
    assert message in f"{caught.value} {caught.value.fix}" and caught.value.line == line


@pytest.mark.parametrize(
    "keys", ["metrics: {q: quantile(x, 0.5)}", "gates: [{id: g, verdict: V, when: min(a, b) > 0}]"]
)
def test_comma_in_an_expression_without_quotes(keys):
    with pytest.raises(InvalidInput, match="needs quotes"):
        protocol(keys)
