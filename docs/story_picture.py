"""Cuts docs/story.png from the screenshots of `make test-browser`: a wide screen, and a phone."""

from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parent
SEEN = DOCS.parent / "build" / "story"
HEIGHT, A_DIARY_ON_THE_PHONE = 1245, 1630

picture = Image.open(SEEN / "ferry-1100.png").crop((160, 0, 1340, HEIGHT))
picture.paste(picture.getpixel((0, 0)), (780, 0, *picture.size))
top = A_DIARY_ON_THE_PHONE
picture.paste(Image.open(SEEN / "ferry-360.png").crop((0, top, 360, top + HEIGHT - 32)), (796, 32))
picture.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "story.png", optimize=True)
