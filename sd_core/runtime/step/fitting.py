"""Makes the copy of a picture that is kept: upright, no larger than a page, and only its pixels."""

import warnings
from io import BytesIO
from math import sqrt
from pathlib import Path

from msgspec import msgpack
from PIL import Image, ImageOps, UnidentifiedImageError

from sd_core.runtime.step.attached import MOST_PIXELS, Fitted, Flaw
from sd_core.runtime.store.pictures import LARGEST_PICTURE
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.processes import in_process
from sd_core.runtime.system.watchdog import Stopped

LONGEST_SIDE = 1280
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
"""Pillow reads many more, and some of them by running another program."""
_QUALITIES = (85, 70, 55)
_LONGEST_FITTING = 20
"""Seconds."""


async def fit_in_process(content: bytes, folder: Path) -> Fitted | Flaw:
    def work() -> bytes:
        return msgpack.encode(fit(content))

    try:
        outcome = await in_process(work, _LONGEST_FITTING, folder, capped=True)
    except (Stopped, OSError) as error:
        log_fault("A picture could not be read", error)
        return Flaw.DAMAGED if isinstance(error, Stopped) else Flaw.MISSING
    fitted: Fitted | Flaw = msgpack.decode(outcome, type=Fitted | Flaw)
    return fitted


def fit(content: bytes) -> Fitted | Flaw:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(content), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                return Flaw.TOO_MANY_PIXELS
            return _compressed(_on_a_page(image))
    except UnidentifiedImageError:
        return Flaw.NOT_A_PICTURE
    except (Image.DecompressionBombError, MemoryError):
        return Flaw.TOO_MANY_PIXELS
    except Exception:
        # A broken file makes Pillow raise errors of many kinds.
        return Flaw.DAMAGED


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
