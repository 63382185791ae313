"""The reviewer's page: one HTML file that makes no request and runs no script."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from prereg_ledger import __version__
from prereg_ledger.errors import place
from prereg_ledger.render import drawing, phrases, reproduce
from prereg_ledger.render.facts import remarks
from prereg_ledger.report.evidence import Evidence
from prereg_ledger.rules import NOT_PROVEN, RULES
from prereg_ledger.text.visible import counted, shorten, visible

_TEXT_BUDGET = 2_000_000
_ROW_BUDGET = 2000


class _Allowance:
    """One study's share of the page's text, so that the page stays small enough to mail."""

    def __init__(self, characters: int) -> None:
        self._left = characters

    def take(self, text: str) -> str:
        kept = text[: max(self._left, 300)]
        self._left -= len(kept) + 20 * kept.count("\n")
        if len(kept) < len(text):
            kept = f"{kept}\n[… {len(text) - len(kept):,} more characters. The commands below show all.]"
        return kept.strip("\n")


def as_page(evidence: Evidence) -> str:
    environment = Environment(
        loader=PackageLoader("prereg_ledger.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    report = evidence.report
    studies = phrases.studies(report)
    share = max(len(studies), 1)
    page = environment.get_template("page.html").render(
        evidence=evidence,
        report=report,
        audit=report.source == "audit",
        studies=studies,
        general=report.findings_by_record()[None],
        rows=min(max(_ROW_BUDGET // share, 5), 100),
        allowance=lambda: _Allowance(_TEXT_BUDGET // share // 2),
        phrases=phrases,
        remarks=remarks,
        drawing=drawing,
        reproduce=reproduce.commands,
        rules=RULES,
        not_proven=NOT_PROVEN,
        version=__version__,
        place=place,
        counted=counted,
        shorten=shorten,
    )
    # As character references, these read the same in a browser and are no commands in a CI log.
    head, _, body = page.partition("</style>")
    return f"{head}</style>{body.replace('::', '&#58;:')}\n".replace("##[", "##&#91;")
