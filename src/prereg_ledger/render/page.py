"""The reviewer's page: one HTML file that makes no request and runs no script."""

import re
from collections import Counter
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from prereg_ledger import __version__
from prereg_ledger.core.stamp import STAMPS
from prereg_ledger.errors import place
from prereg_ledger.render import deviations, drawing, phrases, reproduce, reviewing
from prereg_ledger.render.account import account
from prereg_ledger.render.changes import Change, changes_within, fair_share
from prereg_ledger.render.facts import facts
from prereg_ledger.render.phrases import Study
from prereg_ledger.render.verdict_figures import readable
from prereg_ledger.report.audits import FOUND_BY
from prereg_ledger.report.evidence import Evidence, StudyEvidence
from prereg_ledger.report.findings import Finding
from prereg_ledger.rules import NOT_PROVEN, RULES
from prereg_ledger.text.visible import counted, listed, quoted, shorten, visible

# The page should be small enough to mail. Edits are served first, then additions, then the plans' own text.
_TEXT_BUDGET = 2_500_000
_SHORTEST_TEXT = 600
_ROW_BUDGET = 3000
_SOFT_BREAK = re.compile(r"\n(?! *(?:[-*+] |[#|>]|\d+[.)] ))")


@dataclass
class Chapter:
    """One study's part of the page."""

    study: Study
    details: StudyEvidence
    changes: list[Change]

    @property
    def stamp(self) -> str:
        return self.study.record.stamp or "no-result"

    def shows_as_edit(self, finding: Finding) -> bool:
        """Whether the finding's diff is on the page already, word by word."""
        commits = [change.edit.commit for change in self.changes if not change.edit.is_snapshot]
        if finding.rule == "record-drifted":
            return bool(commits)
        return finding.rule in ("frozen-text-edited", "block-edited") and finding.commit in commits


def as_page(evidence: Evidence) -> str:
    report = evidence.report
    studies = phrases.studies(report)
    details = [evidence.studies[study.record.id] for study in studies]
    changes = changes_within([each.edits for each in details], _TEXT_BUDGET)
    chapters = [Chapter(*parts) for parts in zip(studies, details, changes, strict=True)]
    room = _TEXT_BUDGET - sum(change.size for own in changes for change in own)
    block_length, room = _allowance([text for each in details for text in each.block_texts], room)
    plan_length, _ = _allowance([file.text for each in details for file in (each.plan, *each.other_files)], room)
    counts = Counter(chapter.stamp for chapter in chapters)
    template = _environment().get_template("page.html")
    page = template.render(
        evidence=evidence,
        report=report,
        audit=report.source == "audit",
        chapters=chapters,
        counts={stamp: counts[stamp] for stamp in (*STAMPS, "no-result") if counts[stamp]},
        numbers={study.record.id: number for number, study in enumerate(studies, 1)},
        general=report.findings_by_record()[None],
        rows=min(max(_ROW_BUDGET // max(len(studies), 1), 5), 100),
        block_length=block_length,
        plan_length=plan_length,
    )
    # As character references, these read the same in a browser and are no commands in a CI log.
    head, _, body = page.partition("</style>")
    return f"{head}</style>{body.replace('::', '&#58;:')}\n".replace("##[", "##&#91;")


def unwrapped(text: str) -> str:
    """Joins the lines of each paragraph, so that the browser can wrap them to its own width."""
    return "\n".join(_SOFT_BREAK.sub(" ", paragraph) for paragraph in text.split("\n\n"))


def _allowance(texts: list[str], room: int) -> tuple[int, int]:
    """How long each text may be, and the room that is then left."""
    length = max(fair_share(list(map(len, texts)), max(room, 0)), _SHORTEST_TEXT)
    return length, room - sum(min(len(text), length) for text in texts)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("prereg_ledger.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    functions = account, counted, facts, listed, place, quoted, readable, shorten, unwrapped
    environment.globals.update({function.__name__: function for function in functions})
    environment.globals.update(
        deviations=deviations,
        drawing=drawing,
        phrases=phrases,
        reproduce=reproduce,
        reviewing=reviewing,
        found_by=FOUND_BY,
        named_commit=re.compile(r"(?<=commit )([0-9a-f]{7})\b"),
        rules=RULES,
        not_proven=NOT_PROVEN,
        version=__version__,
    )
    return environment
