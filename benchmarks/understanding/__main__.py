"""python -m benchmarks.understanding PART FOLDER"""

import argparse
from pathlib import Path

from benchmarks.understanding import accuracy, cost


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.understanding")
    parser.add_argument("part", choices=["accuracy", "cost", "fit"])
    parser.add_argument("folder", type=Path, help="of labelled replies, as `evaluate` reads them")
    parser.add_argument("--fitted", action="store_true", help="score the part that was fitted on")
    args = parser.parse_args()
    if args.part == "accuracy":
        print(accuracy.report(args.folder, held_out=not args.fitted))
    elif args.part == "cost":
        print(cost.report(args.folder))
    else:
        from benchmarks.understanding.fitting import fit

        print(fit(args.folder).model_dump(exclude={"weights"}))


if __name__ == "__main__":
    main()
