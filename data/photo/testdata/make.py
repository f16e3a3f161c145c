"""Writes the test pictures that Go cannot encode. Needs pillow and pillow-heif.

Upright, each is 128×64 with a red, a green, a blue and a white (or transparent) quarter.
"""
import os

import pillow_heif
from PIL import Image

pillow_heif.register_heif_opener()

clear = Image.new("RGBA", (128, 64), (0, 0, 0, 0))
clear.paste((200, 40, 40, 255), (0, 0, 64, 32))
clear.paste((40, 200, 40, 255), (64, 0, 128, 32))
clear.paste((40, 40, 200, 255), (0, 32, 64, 64))
upright = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")

upright.save("progressive.jpg", progressive=True, quality=90)
upright.convert("CMYK").save("cmyk.jpg", quality=90)
upright.save("lossy.webp", quality=90)
clear.save("alpha.webp", lossless=True)
clear.save("alpha.avif", quality=90)
upright.save("plain.heic", quality=90)

os.makedirs("refused", exist_ok=True)
upright.resize((96, 64)).save("refused/narrow.heic")
upright.save("refused/animated.webp", save_all=True, append_images=[clear])

T = Image.Transpose
stored = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE,
          6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}
codes = {"jpg": stored, "avif": stored, "png": [6], "webp": [6], "tiff": [6], "heic": [5, 6]}
for extension in codes:
    for code in codes[extension]:
        exif = Image.Exif()
        exif[0x0112] = code
        options = {"compression": "tiff_lzw"} if extension == "tiff" else {"quality": 90}
        upright.transpose(stored[code]).save(f"turned{code}.{extension}", exif=exif.tobytes(), **options)

exif = Image.Exif()
exif.get_ifd(0x8769)[0x9003] = "2021:06:05 14:30:15"
exif.get_ifd(0x8825).update({1: "S", 2: (33, 51, 36), 3: "W", 4: (70, 39, 0)})
upright.save("located.jpg", exif=exif, quality=90)

for name, tags in {"offset": {0x9003: "2021-03-28 02:30:00", 0x9011: "+01:00"}, "void": {0x9003: "2021:03:28 02:30:00"}}.items():
    exif = Image.Exif()
    exif.get_ifd(0x8769).update(tags)
    exif.get_ifd(0x8825).update({1: "N", 2: (52, 0, 0), 3: "E", 4: (13, 0, 0), 9: "V" if name == "void" else "A"})
    upright.save(f"{name}.jpg", exif=exif, quality=90)

# As in a camera's file, the EXIF data ends past the first 32 KB.
exif = Image.Exif()
exif[0x010E] = "a long description " * 1800
upright.save("late-exif.heic", exif=exif.tobytes(), quality=90)
upright.resize((131, 67)).save("odd-size.bin", format="HEIF", quality=90)
