"""Outcomes as JUnit XML, which CI services display: a suite for each file, a case for each claim."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from pyotlogic.verification.outcomes import ClaimOutcome, FileOutcome

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(outcomes: Sequence[FileOutcome]) -> str:
    root = ElementTree.Element("testsuites", name="pyotlogic")
    for outcome in outcomes:
        suite = ElementTree.SubElement(root, "testsuite", name=outcome.file)
        for claim in outcome.claims or [ClaimOutcome("reading", "", "error", outcome.error)]:
            case = ElementTree.SubElement(suite, "testcase", classname=outcome.file, name=claim.name)
            if claim.status != "passed":
                tag = "failure" if claim.status == "failed" else "error"
                ElementTree.SubElement(case, tag, message=claim.reason or "")
    for element in (root, *root):
        for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(key, str(len(list(element.iter(tag)))))
    ElementTree.indent(root)
    return _FORBIDDEN.sub("\ufffd", ElementTree.tostring(root, "unicode")) + "\n"
