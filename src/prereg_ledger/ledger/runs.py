"""Which of a record's runs wrote a file, where jobs ran side by side."""

from collections import defaultdict
from collections.abc import Sequence

from prereg_ledger.ledger.entries import Run


def own_outputs(runs: Sequence[Run]) -> list[list[str]]:
    """For each run, the paths that it wrote itself.

    An entry lists what changed while its command ran. A file that a job beside it went on to change was that job's.
    Format 1 has no end times, so there a content belongs to the last run that lists it.
    """
    listers: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        for path in run.wrote:
            listers[path].append(run)
    foreign: set[tuple[int, str]] = set()
    for path, own in listers.items():
        earliest_start, later_contents = None, set()
        for run in sorted(own, key=lambda run: run.ended or run.started, reverse=True):
            if run.ended:
                taken = earliest_start is not None and earliest_start < run.ended
                earliest_start = min(earliest_start or run.started, run.started)
            else:
                taken = run.wrote[path] in later_contents
                later_contents.add(run.wrote[path])
            if taken:
                foreign.add((id(run), path))
    return [[path for path in run.wrote if (id(run), path) not in foreign] for run in runs]
