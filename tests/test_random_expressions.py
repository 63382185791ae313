"""The evaluator against a plain reference in fractions, and the statistics against SciPy, on seeded random tables."""

import math
import operator
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from gating import verdict_on

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: a / b if b else None}
ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
SUMMARIES = {
    "sum": sum,
    "min": min,
    "max": max,
    "mean": lambda xs: sum(xs) / len(xs),
    "median": lambda xs: (sorted(xs)[len(xs) // 2] + sorted(xs)[~(len(xs) // 2)]) / 2,
    "distinct": lambda xs: Fraction(len(set(xs))),
}
NUMBERS = ["0", "1", "3", "0.1", "0.2", "0.3", "-0.7"]


def known(function):
    return lambda *row: None if None in row else function(*row)


def both(a, b):
    return False if False in (a, b) else None if None in (a, b) else True


def one_of(a, b):
    return True if True in (a, b) else None if None in (a, b) else False


class Reference:
    """Makes up expressions. Each is its text and its value in every row; a single number repeats in each."""

    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.size, self.metrics = pick.randint(1, 6), {}
        gaps = [None] * pick.choice([0, 0, 1])
        self.table = {name: pick.choices(NUMBERS + gaps, k=self.size) for name in "ab"}
        self.table["ok"] = pick.choices([True, False, True, False, *gaps], k=self.size)
        self.table["arm"] = pick.choices("xy", k=self.size)

    def csv(self):
        rows = [self.table, *zip(*self.table.values(), strict=True)]
        return "".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)

    def named(self, text, values):
        """Sometimes a part becomes a metric."""
        if self.random.random() < 0.25:
            self.metrics[name := f"part{len(self.metrics)}"] = text
            return name, values
        return f"({text})", values

    def number(self, depth, by_row):
        pick = self.random.choice
        form = pick(["leaf", "+", "+", "abs", "max", *["summary", "count"] * (not by_row)]) if depth else "leaf"
        if form == "leaf" and by_row:
            name = pick("ab")
            return f"t.{name}", [cell and Fraction(cell) for cell in self.table[name]]
        if form == "leaf":
            return self.named(text := pick(NUMBERS), [Fraction(text)] * self.size)
        if form in ("summary", "count"):
            text, result = self.summary(depth, form)
            return self.named(text, [result] * self.size)
        text, xs = self.number(depth - 1, by_row)
        if form == "abs":
            return self.named(f"abs(-{text})", list(map(known(abs), xs)))
        other, ys = self.number(depth - 1, by_row and pick([True, False]))
        if form == "max":
            return self.named(f"max({other}, {text})", list(map(known(max), xs, ys)))
        sign = pick(list(ARITHMETIC))
        return self.named(f"{other} {sign} {text}", list(map(known(ARITHMETIC[sign]), ys, xs)))

    def summary(self, depth, form):
        counts_condition = form == "count" and self.random.random() < 0.7
        text, xs = self.condition(depth - 1, True) if counts_condition else self.number(depth - 1, True)
        if self.random.random() < 0.3:
            arm = self.random.choice("xy")
            text = f"where({text}, t.arm == '{arm}')"
            xs = [x for x, own in zip(xs, self.table["arm"], strict=True) if own == arm]
        if form == "count" and not counts_condition:
            return f"count({text})", Fraction(len(xs) - xs.count(None))
        name = "count" if counts_condition else self.random.choice(list(SUMMARIES))
        return f"{name}({text})", None if None in xs or not (xs or name == "distinct") else Fraction(
            SUMMARIES.get(name, sum)(xs)
        )

    def condition(self, depth, by_row):
        pick = self.random.choice
        form = pick(["<", "<", "not", "and", "or", *["all", "any"] * (not by_row)]) if depth > 0 else "<"
        if form == "<" and by_row and self.random.random() < 0.2:
            return self.named("not t.ok", list(map(known(operator.not_), self.table["ok"])))
        if form == "<":
            (left, xs), (right, ys) = self.number(depth, by_row), self.number(max(depth - 1, 0), False)
            sign = pick(list(ORDER))
            return self.named(f"{left} {sign} {right}", list(map(known(ORDER[sign]), xs, ys)))
        text, xs = self.condition(depth - 1, by_row or form in ("all", "any"))
        if form == "not":
            return self.named(f"not {text}", list(map(known(operator.not_), xs)))
        join = both if form in ("and", "all") else one_of
        if form in ("all", "any"):
            result = form == "all"
            for x in xs:
                result = join(result, x)
            return self.named(f"{form}({text})", [result] * self.size)
        other, ys = self.condition(depth - 1, by_row and pick([True, False]))
        return self.named(f"{text} {form} {other}", list(map(join, xs, ys)))


def check_against_reference(seed):
    made = Reference(seed)
    (figure, (number, *_)), (when, (holds, *_)) = made.number(3, False), made.condition(3, False)
    gates = [{"id": "win", "verdict": "ACCEPT", "when": when}, {"id": "lose", "verdict": "REJECT"}]
    found = verdict_on({"t.csv": made.csv()}, metrics={**made.metrics, "figure": figure}, gates=gates)
    assert found.verdicts["primary"] == {True: "ACCEPT", False: "REJECT", None: None}[holds], (seed, when)
    if number is None:
        assert found.metrics["figure"] is None and found.unknown["figure"], (seed, figure)
    else:
        assert abs(Fraction(found.metrics["figure"]) - number) <= abs(number) / 10**26, (seed, figure)
    return holds


def test_evaluator_agrees_with_the_reference():
    outcomes = list(map(check_against_reference, range(600)))
    assert min(map(outcomes.count, [True, False, None])) > 50


@pytest.mark.parametrize("seed", range(24))
def test_statistics_agree_with_scipy(seed):
    numpy, stats = pytest.importorskip("numpy"), pytest.importorskip("scipy.stats")
    pick = numpy.random.default_rng(seed)
    size, scale, shift = [4, 5, 12, 60, 700, 3000][seed % 6], 10.0 ** pick.integers(-6, 7), pick.choice([0, 0.3, 0.7])
    x = (pick.normal(shift, 1, size).round(pick.integers(1, 6)) + numpy.arange(size) / size / 8 * (size < 9)) * scale
    y = x / 3 + pick.normal(0, 2, size).round(2) * scale
    cut, level, q = int(pick.integers(2, size - 1)), pick.choice([0.5, 0.9, 0.99, 0.9999]), round(pick.random(), 3)
    expected = {
        "sd(t.x)": x.std(ddof=1),
        "se(t.x)": stats.sem(x),
        f"quantile(t.y, {q})": numpy.quantile(y, q),
        "pearson(t.x, t.y)": stats.pearsonr(x, y).statistic,
        "spearman(t.x, t.y)": stats.spearmanr(x, y).statistic,
        "sqrt(abs(max(t.y)))": math.sqrt(abs(y.max())),
        "log(sd(t.y))": math.log(y.std(ddof=1)),
    }
    for columns, test in {
        "t.x": lambda side: stats.ttest_1samp(x, 0, alternative=side),
        f"t.x, where(t.y, t.n < {cut})": lambda side: stats.ttest_ind(x, y[:cut], equal_var=False, alternative=side),
    }.items():
        low, high = test("two-sided").confidence_interval(level)
        expected |= {f"ci_low({columns}, level={level})": low, f"ci_high({columns}, level={level})": high}
        for side in "two-sided", "greater", "less":
            expected[f"p_value({columns}, side='{side}')"] = test(side).pvalue
    rows = "n,x,y\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(zip(x, y, strict=True)))
    found = verdict_on({"t.csv": rows}, metrics={text: text for text in expected}).metrics
    assert {text: float(figure) for text, figure in found.items()} == pytest.approx(expected, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("df", ["1", "1.5", "499", "500", "2000000"])
def test_t_distribution_at_its_extremes(df):
    from prereg_ledger.gates.student import critical_value, upper_tail

    stats = pytest.importorskip("scipy.stats")
    for t in "0", "0.001", "30", "30.001", "36", "1e100":
        expected = stats.t.sf(float(t), float(df))
        assert float(upper_tail(Decimal(t), Decimal(df))) == pytest.approx(expected, rel=1e-9, abs=1e-300)
    for tail in "0.499", "0.025", "1e-12":
        expected = stats.t.isf(float(tail), float(df))
        assert float(critical_value(Decimal(tail), Decimal(df))) == pytest.approx(expected, rel=1e-9)
