"""`python -m sd_director DECK...` lists the mistakes in decks and in their translations."""

import sys
from pathlib import Path

from sd_director.deck.shelf import SHIPPED, Shelf


def main(paths: list[Path]) -> int:
    shelf, found = Shelf(paths), []
    for path in paths or sorted(SHIPPED.glob("*.toml")):
        found += (mistakes := shelf.mistakes_in(path))
        print("\n".join(mistakes) or f"{path}: no mistake.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main([Path(each) for each in sys.argv[1:]]))
