"""What was filled in or typed on a PDF's page, which is no part of the page's own text."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13


@dataclass(frozen=True)
class Answer:
    name: str
    text: str
    box: Rectangle
    is_tick: bool = False  # Its label usually follows it.


def _string(getter: Callable[..., int], *subject: Any) -> str:
    size = getter(*subject, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*subject, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[: size - 2].decode("utf-16-le", "replace").split())


def answers_on(page: Any, form: Any) -> Iterator[Answer]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        try:
            answer = _answer(annotation, form)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
        if answer and answer.text:
            yield answer


def _answer(annotation: Any, form: Any) -> Answer | None:
    edges = raw.FS_RECTF()
    if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN or not raw.FPDFAnnot_GetRect(annotation, edges):
        return None
    (left, right), (bottom, top) = (
        sorted((edges.left, edges.right)),
        sorted((edges.bottom, edges.top)),
    )
    box, kind = (left, bottom, right, top), raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return Answer("", _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), box)
    if kind != raw.FPDF_ANNOT_WIDGET or left == right or bottom == top:
        return None
    field = form, annotation
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, *field) or _string(
        raw.FPDFAnnot_GetFormFieldName, *field
    )
    kind = raw.FPDFAnnot_GetFormFieldType(*field)
    if kind in _TICKED:
        drawn = _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS")
        is_ticked = drawn != "Off" if drawn else raw.FPDFAnnot_IsChecked(*field)
        return Answer(name, "x" if is_ticked else " ", box, is_tick=True)
    if kind in _CHOSEN:
        options = range(raw.FPDFAnnot_GetOptionCount(*field))
        chosen = (one for one in options if raw.FPDFAnnot_IsOptionSelected(*field, one))
        if labels := [_string(raw.FPDFAnnot_GetOptionLabel, *field, one) for one in chosen]:
            return Answer(name, ", ".join(labels), box)
    elif (
        kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(*field) & _PASSWORD
    ):
        return None
    return Answer(name, _string(raw.FPDFAnnot_GetFormFieldValue, *field), box)
