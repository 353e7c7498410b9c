"""Pictures as phones and people make them."""

import re
from base64 import b64decode
from io import BytesIO
from random import Random

from PIL import ExifTags, Image

PLACE = "12 Salt Road"
RED, BLUE = (220, 30, 30), (30, 30, 220)


def photo(size=(400, 300)):
    """It lies on its side, and says where it was taken. Upright, its top half is red."""
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = PLACE
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 26.0)}
    return saved(image, "JPEG", exif=exif, comment=PLACE, xmp=PLACE.encode())


def drawing(seed, size=(32, 24)):
    """No two seeds give the same picture."""
    return saved(Image.frombytes("RGB", size, Random(seed).randbytes(3 * size[0] * size[1])), "PNG")


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def assert_upright_and_bare(content):
    """For the copy of a `photo`."""
    image = Image.open(BytesIO(content))
    assert image.height > image.width
    top, bottom = image.getpixel((10, 10)), image.getpixel((10, image.height - 10))
    assert (top[0] > 200, bottom[2] > 200) == (True, True)
    assert [marker for marker, _ in image.applist] == ["APP0"]
    assert PLACE.encode() not in content


def pictures_in(book):
    return [b64decode(each) for each in re.findall(rb"data:image/jpeg;base64,([\w+/=]+)", book)]
