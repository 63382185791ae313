"""Seeded mutations of good input: every reader gives an answer or one of the product's own errors."""

import os
import random
from contextlib import suppress

import pytest
from lab import PLAN, block, override, with_keys
from test_random_histories import ENTRY
from test_reader import MARKDOWN, PLAIN
from test_verdicts import KEYS

from prereg_ledger import PreregError
from prereg_ledger.commands.shared.environment import ENVIRONMENT
from prereg_ledger.core.appending import State, advance, joined
from prereg_ledger.core.history import Changes
from prereg_ledger.gates.decide import decide
from prereg_ledger.gates.lint import require_reachable
from prereg_ledger.git.scan import add_changes
from prereg_ledger.ledger import codec
from prereg_ledger.ledger.frontmatter import protocol_source
from prereg_ledger.ledger.protocol import Protocol
from prereg_ledger.records.reader import read_plan
from prereg_ledger.text import yamlio
from prereg_ledger.text.canonical import canonical

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 300))
SPLINTERS = [
    *"\n\r\t\0\x0c\x85\u2028\ufeff\u202eſİ²٣é[]{}()*_`#|:;,.'\"\\/<>=&!%-+~ 019e",
    *[
        "\n\n",
        "```",
        "\n---\n",
        "\n## ",
        " ## ",
        "**",
        "\n> ",
        "\n- ",
        "<<<<<<< ",
        "9" * 30,
        "1e999999999",
        "NaN",
        "inf",
        "null",
    ],
    *["Status:", "Seeds: ", "Amendment ", "2027-02-31", "31 Sept 0000", " not ", " and ", "count(", "t.a", "prereg:"],
]


def mutants(*samples):
    dice = random.Random(1)
    for _ in range(ROUNDS):
        text = dice.choice(samples)
        for _ in range(dice.choice([1, 1, 2, 3, 8])):
            start = dice.randrange(len(text) + 1)
            donor = dice.choice(samples)[dice.randrange(60) :][: dice.randrange(40)]
            text = (
                text[:start]
                + dice.choice([dice.choice(SPLINTERS)] * 4 + ["", donor])
                + text[start + dice.choice([0, 0, 1, 9]) :]
            )
        yield text


def answers(read, inputs):
    """How many inputs were read; the others were refused in our own words."""
    count = 0
    for text in inputs:
        try:
            with suppress(PreregError):
                read(text)
                count += 1
        except Exception as error:
            pytest.fail(f"{error!r} on {text!r}")
    return count


def test_prose_reader():
    def read(text):
        text = canonical(text.encode())
        record = read_plan("plan.md", text.encode())
        items = [
            *record.hypotheses,
            *record.arms,
            *record.gates,
            *record.thresholds,
            *record.non_claims,
            *record.blocks,
        ]
        assert all(1 <= item.line <= text.count("\n") for item in items)
        assert record.model_dump_json()

    assert answers(read, mutants(MARKDOWN, PLAIN, with_keys(KEYS), MARKDOWN.replace("\n", " "))) > ROUNDS / 2


def test_block_grammar_seals_every_appended_line():
    def read(tail):
        text = canonical((PLAN + tail).encode())
        state = advance([State("p", PLAN, (), PLAN)], "p", text, None)
        assert joined(PLAN, state.blocks) == text if not state.edit else "\0" in tail or "<<<<<<<" in tail

    assert answers(read, mutants(block() + "\n---\n" + block("Note"), override(KEYS), PLAIN)) == ROUNDS


def test_entry_loader_round_trips():
    def read(text):
        entry = codec.load(text.encode(), ".prereg-ledger/S/freeze.yaml")
        assert codec.load(yamlio.dump(entry), ".prereg-ledger/S/freeze.yaml") == entry

    assert answers(read, mutants(ENTRY, ENTRY + "title: A plan of some length\nseen: [{file: out/a, blob: abc}]\n"))


def test_protocol_keys():
    def read(text):
        if source := protocol_source(text, "plan.md"):
            ENVIRONMENT.check_gates(source.model(Protocol), source)

    more = "due: 2027-01-05\norder: [{first: a/**, then: 'b/[a-z]*'}]\nforbidden_phrases: [{text: x, in: [y]}]"
    assert answers(read, mutants(with_keys(KEYS), with_keys(more)))


def test_reader_of_gits_output():
    row = f":000000 100644 {'0' * 40} {'a' * 40} A\0out/r\0"

    def read(text):
        add_changes(Changes(), text.encode(), {"c" * 40: 0}.__getitem__, "e" * 40)

    assert answers(read, mutants(f"{'c' * 40}\0{row}{row}"))


def judge(expression, name, table):
    keys = {"data": {"t": name}, "metrics": {"m": expression}, "gates": [{"id": "g", "verdict": "V", "when": "m"}]}
    assert decide("S", Protocol.model_validate(keys), {"t": {name: table.encode()}}).verdicts["primary"] in ("V", None)


def test_expressions():
    samples = (
        "median(t.a / t.b - 1) >= 0.05 or not any(t.c == 'x')",
        "count(t) != 3 and max(abs(-t['a']), 2) * 2 > sum(t.b)",
    )
    assert answers(lambda text: judge(text, "t.csv", "a,b,c\n1,0,x\ninf,2,\n-inf,NaN,y\n"), mutants(*samples))


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("t.csv", 'Title\n\nid;a;b\n1;0,5;2\n"x";1,25;3\n'),
        ("t.json", '[{"a": 0.5, "b": 2},\n{"a": NaN, "b": "3", "c": {"d": []}}]'),
    ],
)
def test_tables(name, sample):
    assert answers(lambda text: judge("median(t.a / t.b) > mean(t.b) - max(t.a)", name, text), mutants(sample))


def test_keyed_tables_and_their_keys():
    rows = "item,a\nx,0.5\ny,2\nz,3\n"
    keys = """data: {t: {files: 'out/{arm}_{seed}.csv', key: {arm: [p, q], seed: [1], item: [x, y, z]}, pair: arm}}
gates: [{id: g, verdict: V, when: 'ci_low(t.p.a - t.q.a / 2, level=0.5) > 0 or spearman(t.p.a, t.q.a) > 0'}]
"""

    def read(keys=keys, path="out/p_1.csv", content=rows):
        protocol = yamlio.parse(keys, "plan.md").model(Protocol)
        require_reachable(protocol)
        found = decide("S", protocol, {"t": {path: content.encode(), "out/q_1.csv": rows.encode()}})
        assert found.decided or found.cause

    assert answers(read, mutants(keys))
    assert answers(lambda text: read(path=text), mutants("out/p_1.csv")) == ROUNDS
    assert answers(lambda text: read(content=text), mutants(rows)) == ROUNDS
