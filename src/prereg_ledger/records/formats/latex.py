"""LaTeX and Sweave, through pylatexenc. Nothing is compiled, and no other file is opened."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from prereg_ledger.records.formats.base import Format, Include
from prereg_ledger.text.canonical import decode
from prereg_ledger.text.patterns import pattern

_COMMENT = pattern(r"(?<!\\)%.*|\\begin\{(comment|verbatim)\}(?s:.*?)(?:\\end\{\1\}|\Z)")
_INPUT = pattern(
    r"\\(?:input|include|subfile|SweaveInput)(?:\s*\{([^{}\\#\n]+)\}| +([\w./-]+))"
    r"|\\(?:sub)?import\*?\{([^{}\\#\n]*)\}\{([^{}\\#\n]+)\}"
)
_R_CHUNK = pattern(r"^<<[^\n]*>>=.*?(?:^@|\Z)", re.M | re.S)
_TEX_NUMBER = pattern(r"(?<=\d)\{([,.])\}(?=\d)")
_HEADINGS = {"title": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_WRAPPERS = {"textbf": "**{}**", "texttt": "`{}`", "date": "\n\nDate: {}\n\n", "caption": "\n\n{}\n\n"}
_WRAPPERS |= dict.fromkeys(("textsf", "textup", "textnormal", "mbox", "texorpdfstring"), "{}")
_SIGNS = {"maketitle": "", "today": "", "le": "≤", "ge": "≥", "textless": "<", "textgreater": ">", "newline": "\n"}
_TABLES = {"tabular": "[{", "longtable": "[{", "tabularx": "{[{", "tabular*": "{[{"}
_STATEMENTS = ("hypothesis", "hyp", "hypo", "prediction")


def includes(text: str) -> Iterator[Include]:
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    for found in _INPUT.finditer(text):
        name = (found[1] or found[2] or posixpath.join(found[3], found[4])).strip().strip('"')
        yield Include(name if re.search(r"\.[A-Za-z]+$", name) else f"{name}.tex", *found.span())


def convert(content: bytes) -> str:
    from pylatexenc import latex2text

    source = _TEX_NUMBER.sub(r"\1", _R_CHUNK.sub("", decode(content) or ""))
    converter = latex2text.LatexNodes2Text(_writing_rules(), strict_latex_spaces="based-on-source")
    parsing = _parsing_rules()
    preamble, begins, body = source.partition("\\begin{document}")
    if begins:
        # Of the preamble, a reader sees only the title and the date.
        settings = converter.latex_to_text(preamble, latex_context=parsing).split("\n\n")
        opening = [each for each in settings if each.strip().startswith(("# ", "Date: "))]
        source = body.partition("\\end{document}")[0]
    else:
        opening = []
    text = "\n\n".join([*opening, converter.latex_to_text(source, latex_context=parsing)])
    # Markdown would take an indented line for code.
    text = re.sub(r"(?m)^[ \t]+|(?<= ) +", "", text.replace("\\\\\n", "\n")).replace("\v", "  ").replace("\f", "\n- ")
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^Date:\s*$| +$", "", text)).lstrip("\n")


def _parsing_rules() -> Any:
    """The arguments of the commands that pylatexenc does not know."""
    from pylatexenc.latexwalker import get_default_latex_context_db
    from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

    macros = dict.fromkeys([*_HEADINGS, *_WRAPPERS], "*[{") | {"href": "{{", "texorpdfstring": "{{"}
    macros |= {"hypertarget": "{", "multicolumn": "{{", "setcounter": "{{", "addcontentsline": "{{{", "thanks": "{"}
    environments = _TABLES | dict.fromkeys((*_STATEMENTS, "itemize", "enumerate", "description"), "[")
    rules = get_default_latex_context_db()
    rules.add_context_category(
        "plan",
        prepend=True,
        macros=[MacroSpec(*each) for each in macros.items()],
        environments=[EnvironmentSpec(*each) for each in environments.items()],
    )
    return rules


def _writing_rules() -> Any:
    """Headings, lists and tables become Markdown's."""
    from pylatexenc.latex2text import (
        EnvironmentTextSpec,
        MacroTextSpec,
        SpecialsTextSpec,
        get_default_latex_context_db,
    )

    shapes = {name: f"\n\n{'#' * level} {{}}\n\n" for name, level in _HEADINGS.items()} | _WRAPPERS | {"href": "{}"}
    macros = {name: _around_last_argument(shape) for name, shape in shapes.items()} | _SIGNS
    macros |= {"item": _item, "\\": "\\\\\n", "includegraphics": ""}
    environments = dict.fromkeys(_TABLES, _table) | dict.fromkeys(_STATEMENTS, _statement)
    environments |= dict.fromkeys(("itemize", "enumerate", "description"), _list)
    rules = get_default_latex_context_db()
    rules.add_context_category(
        "plan",
        prepend=True,
        macros=[MacroTextSpec(*each) for each in macros.items()],
        environments=[EnvironmentTextSpec(*each) for each in environments.items()]
        + [EnvironmentTextSpec(name, discard=True) for name in ("comment", "tikzpicture", "thebibliography")],
        specials=[SpecialsTextSpec("&", " | ")],
    )
    return rules


# pylatexenc passes its converter to a rule that has a parameter named `l2tobj`.
def _arguments(node: Any, l2tobj: Any) -> list[str]:
    given = filter(None, node.nodeargd.argnlist if node.nodeargd else [])
    return [
        " ".join(l2tobj.nodelist_to_text(getattr(each, "nodelist", [each])).replace("\\\\", " ").split())
        for each in given
    ]


def _around_last_argument(shape: str) -> Callable[[Any, Any], str]:
    return lambda node, l2tobj: shape.format("".join(_arguments(node, l2tobj)[-1:]))


def _item(node: Any, l2tobj: Any) -> str:
    label = "".join(_arguments(node, l2tobj)).strip("*:. ")
    return f"\f**{label}:** " if label else "\f"


def _list(node: Any, l2tobj: Any) -> str:
    """A form feed marks each item, and a vertical tab each step of indentation."""
    items = l2tobj.nodelist_to_text(node.nodelist).split("\f")[1:]
    return "\n\n" + "".join("- " + re.sub(r"\n *", "\n\v", item.strip()) + "\n" for item in items) + "\n"


def _statement(node: Any, l2tobj: Any) -> str:
    label = "Prediction" if node.environmentname == "prediction" else "Hypothesis"
    name = "".join(f" ({each})" for each in _arguments(node, l2tobj))
    return f"\n\n**{label}{name}:** {l2tobj.nodelist_to_text(node.nodelist).strip()}\n\n"


def _table(node: Any, l2tobj: Any) -> str:
    rows = [
        f"| {' '.join(row.split())} |" for row in l2tobj.nodelist_to_text(node.nodelist).split("\\\\") if row.strip()
    ]
    if not rows:
        return ""
    return "\n".join(["\n", rows[0], "|---" * (rows[0].count("|") - 1) + "|", *rows[1:], "\n"])


FORMAT = Format("LaTeX", (".tex", ".latex", ".ltx", ".rnw"), convert=convert, compare_source=True, includes=includes)
