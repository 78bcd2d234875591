"""Asks each call's questions through Claude Code's hook, and answers each with an option's name.

python -m benchmarks.questions [--rows] [FILE...]
"""

import argparse
from pathlib import Path
from statistics import median, quantiles

from benchmarks.questions.asking import FILES, ask, calls_in


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--rows", action="store_true", help="print all that is said")
    args = parser.parse_args()
    for path in args.files:
        results = [ask(questions) for questions in calls_in(path)]
        for result in results if args.rows else ():
            print("voice " if result.by_voice else "SCREEN", *result.said, result.reason)
        spoken = [result for result in results if result.by_voice]
        words = [result.words for result in spoken]
        print(
            f"{path.stem}: {len(spoken)} of {len(results)} calls answered by voice",
            f"({len(spoken) / len(results):.0%}),",
            f"{sum(result.wrong for result in results)} wrongly;",
            f"words said in a call: median {median(words):.0f},",
            f"90th percentile {quantiles(words, n=10)[-1]:.0f}",
        )


if __name__ == "__main__":
    main()
