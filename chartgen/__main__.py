"""Start the `chartgen` command."""

import gc


def run() -> None:
    """Nearly all that a run allocates lives to its end, so looking for garbage only costs time."""
    gc.set_threshold(200_000)
    from chartgen.cli import main

    try:
        main()
    finally:
        gc.freeze()  # Python would collect everything once more as it exits.


if __name__ == "__main__":
    run()
