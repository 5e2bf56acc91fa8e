"""The results of `course check` as JUnit XML, which CI services show."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from regression_course.checking.practice_run import Checked


def write_junit(path: Path, notebooks: Sequence[Checked]) -> None:
    """One suite for each notebook, and one test case for each exercise or written answer."""
    report = ElementTree.Element("testsuites")
    for checked in notebooks:
        suite = ElementTree.SubElement(report, "testsuite", name=_xml_text(checked.path.name))
        for key, verdict in zip(checked.keys, checked.run.verdicts, strict=True):
            case = ElementTree.SubElement(
                suite, "testcase", classname=_xml_text(checked.path.stem), name=key.name
            )
            if not verdict.passes:
                kind = "failure" if key.points or not checked.is_complete else "skipped"
                outcome = ElementTree.SubElement(case, kind, message=verdict.status)
                outcome.text = _xml_text(verdict.message)
        for answer in checked.written:
            case = ElementTree.SubElement(
                suite, "testcase", classname=_xml_text(checked.path.stem), name=answer.name
            )
            if answer.advice:
                kind = "failure" if answer.points else "skipped"
                ElementTree.SubElement(case, kind, message="blank").text = answer.advice
        for count, found in ("tests", "*"), ("failures", "*/failure"), ("skipped", "*/skipped"):
            suite.set(count, str(len(suite.findall(found))))
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(report).write(path, encoding="utf-8", xml_declaration=True)


def _xml_text(text: str) -> str:
    """XML has no way to hold a control character."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
