"""YAML read so that every value stays the text that was written, and remembers its line."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

DEEPEST_NESTING = 20
MOST_VALUES = 50_000
NULL, MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
TYPED = {f"tag:yaml.org,2002:{name}" for name in ("bool", "int", "float", "null")}
EXPONENT = re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+")
# A web page or a chat gives no-break spaces for the indent and after a key.
PASTED_SPACES = re.compile(r"^[ \xa0]*(?:[\w-]+:\xa0+)?", re.MULTILINE)

Place = tuple[str | int, ...]


@dataclass
class Document:
    """The values of a YAML text, the line of each, and the keys that stand twice."""

    values: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    repeats: list[tuple[Place, int, int]] = field(default_factory=list)

    def line_of(self, place: Place) -> int | None:
        """The line of `place`, or of the nearest section round it."""
        known = (self.lines.get(place[:depth]) for depth in range(len(place), 0, -1))
        return next(filter(None, known), None)


def parse(text: str) -> Document:
    """Raises yaml.YAMLError where the text is not YAML or is past a limit."""
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")  # JSON may be indented with tabs; YAML may not
    reader = _Reader(PASTED_SPACES.sub(lambda spaces: spaces[0].replace("\xa0", " "), text))
    if (root := reader.get_single_node()) is not None:
        reader.document.values = reader.value_of(root, ())
    return reader.document


class _Reader(yaml.SafeLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.document = Document()
        self._depth = 0
        self._values = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise _fault(f"it is nested more than {DEEPEST_NESTING} deep", parent)
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def value_of(self, node: yaml.Node, place: Place, depth: int = 0) -> Any:
        self._values += 1
        if self._values > MOST_VALUES:
            raise _fault(f"it holds over {MOST_VALUES:,} values once aliases are filled in", node)
        if depth > DEEPEST_NESTING:
            raise _fault(f"its aliases are nested more than {DEEPEST_NESTING} deep", node)
        self.document.lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.value_of(v, (*place, i), depth + 1) for i, v in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        if place[:1] == ("candidates",) and place[2:3] == ("params",):
            return self._typed(node)
        is_listed = bool(place) and isinstance(place[-1], int)
        return None if node.tag == NULL and not is_listed else _text(node)

    def _mapping(self, node: yaml.MappingNode, place: Place, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _fault("a key must be a word; put text with { or [ in quotes", key)
            if key.tag != MERGE:
                name, line = _text(key).strip(), key.start_mark.line + 1
                if name in lines:
                    self.document.repeats.append(((*place, name), line, lines[name]))
                lines[name] = self.document.lines[*place, name] = line
                own[name] = self.value_of(value, (*place, name), depth)
        return self._merged(node, place, depth) | own

    def _merged(self, node: yaml.MappingNode, place: Place, depth: int) -> dict[str, Any]:
        """What `<<: *anchor` brings in."""
        merged: dict[str, Any] = {}
        for value in (value for key, value in node.value if key.tag == MERGE):
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if not isinstance(source, yaml.MappingNode):
                    raise _fault("<< must name a section", source)
                merged = self.value_of(source, place, depth) | merged
        return merged

    def _typed(self, node: yaml.ScalarNode) -> Any:
        """A provider's parameter, whose type only YAML can tell."""
        if node.style is None and EXPONENT.fullmatch(node.value):
            return float(node.value)
        try:
            return self.construct_object(node) if node.tag in TYPED else _text(node)
        except (ValueError, LookupError):
            raise _fault("a value does not fit its type; put it in quotes", node) from None


def _text(node: yaml.ScalarNode) -> str:
    """JSON writes an emoji as two escapes, which YAML leaves apart."""
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _fault(problem: str, node: yaml.Node | None) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark if node else None)
