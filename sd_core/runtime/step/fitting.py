"""Makes the copy of a picture that is kept: upright, no larger than a page, and only its pixels."""

import warnings
from io import BytesIO
from math import sqrt

from msgspec import Struct
from PIL import Image, ImageOps, UnidentifiedImageError

from sd_core.api import Document, Refusal
from sd_core.runtime.store.pictures import LARGEST_PICTURE

LONGEST_SIDE, MOST_PIXELS = 1280, 60_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
"""Pillow reads many more, and some of them by running another program."""
_QUALITIES = (85, 70, 55)


class Fitted(Struct, frozen=True):
    """A JPEG."""

    content: bytes
    width: int
    height: int


def fit(file: Document) -> Fitted:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(file.content), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return _compressed(_on_a_page(image))
    except UnidentifiedImageError:
        raise Refusal("attached.not_a_picture") from None
    except (Image.DecompressionBombError, MemoryError):
        raise Refusal("attached.too_many_pixels", millions=MOST_PIXELS // 10**6) from None
    except Exception:
        # A broken file makes Pillow raise errors of many kinds.
        raise Refusal("attached.damaged") from None


def _on_a_page(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256).convert("L")
    elif image.mode in ("1", "P"):
        # Pillow would shrink these by dropping pixels, and thin lines with them.
        image = image.convert("L" if image.mode == "1" else "RGBA")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS, reducing_gap=1.5)
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    # A new image has none of the old one's metadata.
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    return page


def _compressed(page: Image.Image) -> Fitted:
    for quality in _QUALITIES:
        page.save(jpeg := BytesIO(), "JPEG", quality=quality, optimize=True, progressive=True)
        if jpeg.tell() <= LARGEST_PICTURE:
            return Fitted(jpeg.getvalue(), *page.size)
    side = int(0.95 * max(page.size) * sqrt(LARGEST_PICTURE / jpeg.tell()))
    page.thumbnail((side, side), Image.Resampling.LANCZOS)
    return _compressed(page)
