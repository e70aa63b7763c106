"""What every function returns."""

import html
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sconce._native import Answer

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class _Rendered:
    """An answer in all its forms, which can be pickled."""

    _json: bytes
    _rows: str
    _text: str
    _html: str

    def json(self) -> bytes:
        return self._json

    def rows(self) -> str:
        return self._rows

    def text(self) -> str:
        return self._text

    def html(self) -> str:
        return self._html


class Result:
    """A command's report. `print` shows its text, and a notebook shows its page."""

    def __init__(self, answer: Answer | _Rendered) -> None:
        self._answer = answer

    def __reduce__(self) -> tuple[type["Result"], tuple[_Rendered]]:
        answer = self._answer
        return Result, (_Rendered(answer.json(), answer.rows(), answer.text(), answer.html()),)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        result: dict[str, Any] = json.loads(self._answer.json())
        return result

    def to_pandas(self) -> "pandas.DataFrame":
        """What the command writes with `--csv`: for `sim`, a row for each cell and measure."""
        # Imported here, so that the command starts quickly.
        import pandas

        headings, *rows = json.loads(self._answer.rows())
        return pandas.DataFrame(rows, columns=headings)

    def to_html(self) -> str:
        """What the command writes with `--html`: one self-contained page."""
        return self._answer.html()

    def __repr__(self) -> str:
        return self._answer.text()

    def _repr_html_(self) -> str:
        # In a frame, the page's styles and the notebook's leave each other alone.
        fit = "this.style.height = this.contentDocument.documentElement.scrollHeight + 'px'"
        return (
            f'<iframe title="Sconce" srcdoc="{html.escape(self.to_html())}" onload="{fit}" '
            'style="width: 100%; height: 40em; border: 0"></iframe>'
        )
