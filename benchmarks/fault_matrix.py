"""Every kind of fault in every dialect and layout, against every sort of reference, on both engines."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from trust.matrix import FAULTS, cells, try_cell

from cwm import CwmError


def main() -> None:
    every, wrong = [cell for name in FAULTS for cell in cells(name)], 0
    with TemporaryDirectory() as folder:
        for cell in every:
            try:
                try_cell(Path(folder), *cell)
            except (AssertionError, CwmError) as error:
                wrong += 1
                print(*cell, error, flush=True)
    print(f"{len(every) - wrong:,} of {len(every):,} verdicts are right.")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
