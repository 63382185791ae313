"""Whether a text reports results, or only holds a place for them."""

import re
from itertools import islice

from prereg_ledger.audits.contents import without_comments
from prereg_ledger.text.patterns import pattern

_NOT_PROSE = pattern(
    r"\A---\n.*?\n---\n|^```+ ?\{.*?(?:^```+ *$|\Z)|^<<[^\n]{0,300}>>=$.*?(?:^@ *$|\Z)|^%[^\n]*", re.S | re.M
)
_HEADING = pattern(r"^(?:#+ .*|\\(?:sub)*section.*|\\label.*|[-=*_| :]*)$", re.M)
_NOT_RUN = pattern(
    r"^(?:\W*(?:status|verdict|results?|outcome))?\W*(?:not (?:yet )?(?:been )?(?:run|started|available|executed)"
    r"|no (?:results?|data|runs?) yet|(?:results? )?(?:pending|to come|to follow|go here)|tb[dac]|todo|placeholder"
    r"|coming soon|to be (?:filled|written|added|completed|run|determined))\b"
    r"|\b(?:has|have) not (?:yet )?been run\b|\bwill be (?:filled|added|written|reported|populated)\b",
    re.I | re.M,
)
_WAITING = pattern(r"^\W*(?:blocked|awaiting|no (?:[\w-]+ ){0,3}(?:results?|data|outputs?|runs?))\b", re.I)
_SECTION_START = r"^(?:(?P<marks>#+) |\\(?P<subs>(?:sub)*)(?:section|chapter)\*?\{|[^\n<]{0,200}<h(?P<level>\d)[^>]*>)"
_SECTION = pattern(_SECTION_START, re.M)
_RESULTS = r"(?i:results|findings|ergebnisse|resultados|résultats|resultaten|risultati)"
_RESULTS_SECTION = pattern(
    rf"{_SECTION_START}(?![^\n]*(?i:expect|anticipat|predict|pilot|prior|previous|prelim|plan|simulat|repro|possible))"
    rf"[^\n]{{0,60}}\b{_RESULTS}\b[^\n]*$|^[\d. *]*{_RESULTS}(?: and [Dd]iscussion)?[*: ]*$",
    re.M,
)
_STUDY_HEADING = pattern(
    r"^(?:#+ |\\(?:sub)*section\*?\{)?[\d. *]*(?:Study|STUDY|Studie|Experiment|EXPERIMENT)[ ~](\d{1,2}[a-z]?)"
    r"(?:[*} ]*|[:.—–}][^\n]{0,120}| [-—–({][^\n]{0,120})$",
    re.M,
)
_NEXT_PART = pattern(r"^[\d. *]*(?:(?:general )?discussion|references|conclusions?)[*: ]*$", re.I | re.M)
_FIGURE = pattern(r"(?<![\w.])\d*\.\d+(?!\.\d)|\d ?\\?%|`r |`\{r\} |\\Sexpr")
_DECIMAL = pattern(r"(?<![\w.])\d*\.\d\d+(?!\.\d)")
_STATISTIC = pattern(
    r"\b(?:[tFr]|χ2?)[*_$]? ?\([\d., ]+\)\$? ?= ?[-−]?[\d.]|\bp[*_$]? ?= ?0?\.\d|\bCI[:=, ]+\[ ?[-−]?[\d.]"
)
_WE_FOUND = pattern(r"\b[Ww]e (?:found|observed|obtained)\b[^.]{0,200}\.\d")
_OTHER_STUDY = pattern(r"pilot|previous|prior|earlier|prelim|simul", re.I)
_FUTURE = pattern(r"\b(?:will|would|XX+)\b")
_PAST = pattern(r"\b(?:was|were|had|did|found|[a-z]{3,}(?<!be )ed)\b")
_PLACEHOLDER = pattern(r"\b(?:TODO|TB[DAC]|FIXME)\b|\\(?:todo|tbd|placeholder)\b")
# The numbers that an empty table or figure has already: in its caption, its size, its row labels and `95% CI`.
_SCAFFOLDING = pattern(
    r"\\caption\{(?:\\.|[^\\{}]|\{[^{}]{0,200}\}){0,1000}\}|\\includegraphics\[[^]]{0,200}\]"
    r"|^(?:\| *)?[A-Za-z][^&|\n]{0,100}[&|](?= *\\?(?i:todo|tb[dac]|fixme|placeholder))"
    r"|\b9\d ?\\?%[ ~](?:CI|confidence)",
    re.M,
)
_LONG_DECIMAL = re.compile(rb"\d\.\d{3}")
_MOST_SECTIONS = 100
_LONGEST_SECTION = 20_000


def prose(text: str) -> str:
    """The text without front matter, comments and code chunks."""
    return _NOT_PROSE.sub("", without_comments(text))


def is_stub(text: str) -> bool:
    """Whether a file that is named as a result holds only headings, or says that nothing has been run."""
    text = prose(text)
    if len(_DECIMAL.findall(text)) >= 3:
        return False
    body = _HEADING.sub("", text).strip()
    if not body:
        return not _DECIMAL.search(text)
    return bool(_NOT_RUN.search(body, 0, 300)) and not _STATISTIC.search(body)


def says_not_run(status: str) -> bool:
    """Whether a plan's status says that its study is still to come."""
    return bool(_NOT_RUN.search(status) or _WAITING.search(status))


def has_blank_results(source: str) -> bool:
    """Whether a manuscript has results sections, and neither text nor code in any."""
    text = without_comments(source)
    sections = [_section(text, heading) for heading in islice(_RESULTS_SECTION.finditer(text), _MOST_SECTIONS)]
    return bool(sections) and not any(_HEADING.sub("", section).strip() for section in sections)


def reports_results(text: str) -> bool:
    """Whether a manuscript has a results section with figures in it, or states findings or statistics."""
    text = prose(text)
    if any(not _OTHER_STUDY.search(text[max(each.start() - 100, 0) : each.end()]) for each in _WE_FOUND.finditer(text)):
        return True
    sections = [_section(text, heading) for heading in islice(_RESULTS_SECTION.finditer(text), _MOST_SECTIONS)]
    if not sections:
        return len(_STATISTIC.findall(text)) >= 3
    return any(_states_figures(section) for section in sections)


def part_on(text: str, study: str) -> str:
    """What a manuscript says under its headings for one study, given as `study2`."""
    headings = list(_STUDY_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    numbers = {study.removeprefix("study"), study.removeprefix("study").rstrip("abcdef")}
    return "".join(text[each.start() : end] for each, end in zip(headings, ends, strict=False) if each[1] in numbers)


def holds_figures(text: str) -> bool:
    """Whether the prose is full of decimals, as a paper is whose sections have other names."""
    return len(_DECIMAL.findall(prose(text))) >= 20 and not _RESULTS_SECTION.search(text)


def holds_measurements(data: bytes) -> bool:
    """Whether a data file holds three long decimals. Settings and lists of items seldom do."""
    return len(_LONG_DECIMAL.findall(data, 0, 2**16)) >= 3


def is_empty_table(data: bytes) -> bool:
    """A header without rows, or JSON without a value."""
    lines = data.split()
    return not data.strip(b"[]{} \r\n") or (
        len(lines) == 1 and bool(re.fullmatch(rb"[A-Za-z_\"]+([,;][A-Za-z_\"]+)+", lines[0]))
    )


def _states_figures(section: str) -> bool:
    if len(_PLACEHOLDER.findall(section)) >= 3 and not _STATISTIC.search(section):
        section = _SCAFFOLDING.sub("", section)
    if not _FIGURE.search(section) and "\\input" not in section:
        return False
    future = len(_FUTURE.findall(section))
    return not future or len(_STATISTIC.findall(section)) >= 3 or len(_PAST.findall(section)) > 5 * future


def _section(text: str, heading: re.Match[str]) -> str:
    """What stands under a heading, down to the next one of its level."""
    start, level = heading.end(), _level(heading)
    end = start + _LONGEST_SECTION
    if part := _NEXT_PART.search(text, start, end):
        end = part.start()
    following = (each for each in _SECTION.finditer(text, start, end) if _level(each) <= level)
    return text[start : next((each.start() for each in following), end)]


def _level(heading: re.Match[str]) -> int:
    if heading["subs"] is not None:
        return len(heading["subs"]) // 3 + 1
    return int(heading["level"] or 0) or len(heading["marks"] or "#")
