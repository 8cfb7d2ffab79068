"""Score `read --format text` on the reading corpus."""

from tests.bench.read_support import PATIENT, browser, connected, corpus, corpus_folder


def main():
    folder = corpus_folder(__doc__)
    with corpus(folder) as (scorer, urls), browser() as chrome, connected(chrome) as lsearch:
        runs = [lsearch.run("read", url, "--format", "text", *PATIENT) for url in urls.values()]
    scorer.report(list(urls), [None if run.returncode else run.stdout for run in runs])


if __name__ == "__main__":
    main()
