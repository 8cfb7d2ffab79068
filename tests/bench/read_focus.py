"""Ask 40 questions of Python's manual with `read --focus`.

The questions and their answers are model-labelled. The manual is Debian's python3-doc.
"""

import csv
import re
from pathlib import Path

from tests.bench.read_support import PATIENT, browser, connected, served

MANUAL = Path("/usr/share/doc/python3/html")
TOKENS = 1500


def words(text):
    """Only the words, so that markup within an answer does not hide it."""
    unlinked = re.sub(r"\]\(http[^)]*\)", "", text)
    return " ".join(re.findall(r"[^\W_]+", unlinked))


def main():
    with Path(__file__).with_name("focus_questions.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    answered = {"text": 0, "markdown": 0}
    shown = None
    with served(MANUAL) as origin, browser() as chrome, connected(chrome) as lsearch:
        for case in cases:
            url = f"{origin}/{case['page']}"
            for form in answered:
                flags = ("--focus", case["question"], "--max-tokens", TOKENS, "--format", form)
                done = lsearch.run("read", *([url] if url != shown else []), *flags, *PATIENT)
                done.check_returncode()
                output, shown = done.stdout, url
                assert len(output) <= 4 * TOKENS
                if words(case["answer"]) in words(output):
                    answered[form] += 1
                else:
                    print(f"missed, as {form}: {case['question']}")
    for form, count in answered.items():
        print(f"{form}: {count} of {len(cases)} answered")


if __name__ == "__main__":
    main()
