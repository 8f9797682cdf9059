"""Rewriting an SVG's XML into the plain form that svgelements reads rightly.

That library overlooks much of CSS, nested viewports and group opacity, and copies out every
`use` however many there are. Other files that a drawing names are never opened.
"""

import logging
import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

import cssselect2
import svgelements as svg
import tinycss2

from planner.errors import InputError
from planner.formats.scenes.geojson import end_named

MAX_BYTES = 20_000_000
MAX_ELEMENTS = 100_000
END = "planner-end"  # marks the shapes of a start or a finish, with a number to tell them apart
_MAX_DEPTH = 100
_NOT_DRAWN = (
    "image",
    "text",
    "marker",
    "mask",
    "pattern",
    "foreignObject",
    "metadata",
    "script",
    "style",
)
_INKSCAPE_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"

Box = tuple[float, ...]  # x, y, width, height


def parse(data: bytes) -> Element:
    if len(data) > MAX_BYTES:
        raise InputError(f"the drawing is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        root = fromstring(data.lstrip())
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"broken SVG: {error}; mend the file there") from None
    if _tag(root) != "svg":
        raise InputError(
            "this XML is not an SVG drawing; convert KML or GML to GeoJSON with ogr2ogr or QGIS"
        )
    _count(root, {element.get("id"): element for element in root.iter()}, {}, 0)
    return root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _copied(element: Element, by_id: dict[Any, Element]) -> list[Element]:
    links = [v[1:] for k, v in element.items() if k.endswith("href") and _tag(element) == "use"]
    return [by_id[link] for link in links if link in by_id]


def _count(
    element: Element, by_id: dict[Any, Element], known: dict[Element, int], depth: int
) -> int:
    """The number of elements once every `use` is copied out, which a small file can make vast."""
    if depth > _MAX_DEPTH:
        raise InputError(
            f"groups and copies are nested more than {_MAX_DEPTH} deep, or in a circle; "
            "flatten them"
        )
    if element not in known:
        parts = [*element, *_copied(element, by_id)]
        known[element] = 1 + sum(_count(part, by_id, known, depth + 1) for part in parts)
    if known[element] > MAX_ELEMENTS:
        raise InputError(
            f"the drawing has more elements than the limit of {MAX_ELEMENTS:,}; simplify it"
        )
    return known[element]


def simplify(root: Element) -> Box | None:
    """Rewrite the tree so that its coordinates stay as the file gives them. Returns the page."""
    _apply_styles(root)
    if any(_tag(element) == "image" for element in root.iter()):
        logging.getLogger("planner").warning(
            "Pictures inside a drawing are ignored; give a PNG or JPEG on its own."
        )
    page, by_id = _page(root), {element.get("id"): element for element in root.iter()}
    for number, element in enumerate(list(root.iter())):
        element[:] = [child for child in element if _tag(child) not in _NOT_DRAWN]
        if role := end_named(element.get("id")) or end_named(element.get(_INKSCAPE_LABEL)):
            element.set(END, f"{role} {number}")
        if re.fullmatch(r"0\.?0*%?", element.get("opacity", "")):
            element.set("display", "none")
        if element is not root:
            _place(element, by_id, page or (0, 0, 100, 100))
        for i, child in enumerate(element):
            if _tag(child) == "symbol":
                element[i] = Element(root.tag.removesuffix("svg") + "defs")
                element[i].append(child)
    for symbol in [element for element in root.iter() if _tag(element) == "symbol"]:
        symbol.tag = root.tag.removesuffix("svg") + "g"
    return page


def _apply_styles(root: Element) -> None:
    """Turn style sheets and `style` attributes into plain attributes."""

    def declarations(content: Any) -> list[Any]:
        return [
            item for item in tinycss2.parse_blocks_contents(content) if item.type == "declaration"
        ]

    matcher = cssselect2.Matcher()
    for sheet in (element.text or "" for element in root.iter() if _tag(element) == "style"):
        for rule in tinycss2.parse_stylesheet(sheet):
            try:
                for selector in (
                    cssselect2.compile_selector_list(rule.prelude)
                    if rule.type == "qualified-rule"
                    else ()
                ):
                    matcher.add_selector(selector, declarations(rule.content))
            except cssselect2.SelectorError:
                continue  # as a browser would
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        found = [
            item for _, _, pseudo, items in matcher.match(wrapper) if not pseudo for item in items
        ]
        for item in sorted(
            found + declarations(element.attrib.pop("style", "")), key=lambda item: item.important
        ):
            if re.fullmatch("(?!style$)[a-z][a-z-]*", item.lower_name):
                element.set(item.lower_name, tinycss2.serialize(item.value).strip())


def _length(text: str, whole: float) -> float:
    return float(svg.Length(text).value(ppi=96, relative_length=whole))


def _view_box(element: Element) -> Box:
    x, y, width, height = map(float, element.attrib["viewBox"].replace(",", " ").split())
    return x, y, width, height


def _page(root: Element) -> Box | None:
    if "viewBox" in root.attrib:
        page = _view_box(root)
    elif any("%" in root.get(key, "%") for key in ("width", "height")):
        return None
    else:
        page = 0, 0, _length(root.attrib["width"], 0), _length(root.attrib["height"], 0)
    if not (page[2] > 0 and page[3] > 0):
        raise InputError("the drawing's page has no area; mend its width, height or viewBox")
    root.attrib |= {
        "x": "0",
        "y": "0",
        "width": repr(page[2]),
        "height": repr(page[3]),
        "viewBox": f"0 0 {page[2]} {page[3]}",
    }
    return page


def _place(element: Element, by_id: dict[Any, Element], page: Box) -> None:
    """Fold an origin, or a viewport of its own, into an element's transform."""
    transform = element.get("transform", "")
    if transform and (origin := element.attrib.pop("transform-origin", "").split()):
        if element.get("transform-box", "view-box") != "view-box":
            raise InputError("transform-box is not read; save the drawing as plain SVG")
        words = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
        origin = [*origin, "center"][:2]
        origin = (
            origin[::-1]
            if origin[0] in ("top", "bottom") or origin[1] in ("left", "right")
            else origin
        )
        x, y = (_length(words.get(word, word), whole) for word, whole in zip(origin, page[2:]))
        element.set(
            "transform", transform := f"translate({x} {y}) {transform} translate({-x} {-y})"
        )
    inner = element if _tag(element) == "svg" else next(iter(_copied(element, by_id)), None)
    if inner is None or (inner is not element and _tag(inner) != "symbol"):
        return
    x, y = (_length(element.attrib.pop(key, "0"), whole) for key, whole in zip("xy", page[2:]))
    width, height = (
        _length(element.attrib.pop(key, inner.get(key, "100%")), whole)
        for key, whole in zip(("width", "height"), page[2:])
    )
    fitting = f"translate({x} {y})"
    if "viewBox" in inner.attrib:
        fitting = svg.Viewbox.viewbox_transform(
            x, y, width, height, *_view_box(inner), inner.get("preserveAspectRatio")
        )
    element.set("transform", f"{transform} {fitting}")
    if inner is element:
        element.tag = element.tag.removesuffix("svg") + "g"
