"""`python -m sd_director DECK...` lists the mistakes in decks and in their translations."""

import sys
from pathlib import Path

from sd_director.deck.reading import check_translation, read_deck
from sd_director.deck.shelf import SHIPPED, translations_of


def main(paths: list[Path]) -> int:
    tags, found = read_deck(SHIPPED / "common.toml")[0].source.tags, []
    for path in paths or sorted(SHIPPED.glob("*.toml")):
        deck, mistakes = read_deck(path, tags)
        for translation in () if mistakes else translations_of(path):
            mistakes += check_translation(deck, translation)
        print("\n".join(mistakes) or f"{path}: {len(deck.cards)} cards, and no mistake.")
        found += mistakes
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main([Path(each) for each in sys.argv[1:]]))
