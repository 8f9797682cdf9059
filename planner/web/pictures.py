"""The picture that a scene was read from, as the page shows it behind the walls."""

import base64
import io
from typing import Any

from PIL import Image

_LONGEST = 2400  # pixels


def backdrop(picture: Any) -> dict[str, Any]:
    image, stream = Image.fromarray(picture.pixels), io.BytesIO()
    if (times := _LONGEST // 2 // max(image.size)) > 1:  # or the browser would blur a small one
        image = image.resize((times * image.width, times * image.height), Image.Resampling.NEAREST)
    image.thumbnail((_LONGEST, _LONGEST))
    image.save(stream, "JPEG", quality=90)
    return {
        "url": f"data:image/jpeg;base64,{base64.b64encode(stream.getvalue()).decode()}",
        "corners": picture.corners.tolist(),
        "about_ends": picture.about_ends,
    }
