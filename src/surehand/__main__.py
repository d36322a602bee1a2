import gc


def main() -> None:
    """Imports leave no garbage, nor does it matter at the end. Searching for it would take a quarter of a `look`."""
    gc.disable()
    from surehand import cli

    gc.freeze()
    gc.enable()
    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
