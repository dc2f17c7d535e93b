"""The keys of the tree file that describe the table's columns, written and read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, get_args

from cart_cli.model.file.checks import NONE, column, indices, require, typed, value
from cart_cli.model.schema import Feature, Kind, LabelType, Schema, spelled_type


def schema_keys(schema: Schema, asked: Iterable[int]) -> dict[str, Any]:
    """The keys for a schema. One whose value is None is left out of the file.

    Levels are written for the features that the tree has `asked` about. Those of the others may be private.
    """
    features = schema.features
    shown = set(asked).union(f for f, feature in enumerate(features) if feature.ordered)
    readings = {each.name: _reading(each) for each in features + schema.others}
    return {
        "target": schema.target,
        "classes": schema.classes or None,
        "label_type": None if schema.label_type == spelled_type(schema.classes) else schema.label_type,
        "features": [{"name": feature.name, "kind": feature.kind} for feature in features],
        "levels": {features[f].name: features[f].levels for f in sorted(shown) if features[f].levels} or None,
        "ordered": [feature.name for feature in features if feature.ordered] or None,
        "na": schema.na or None,
        "reading": {name: reading for name, reading in readings.items() if reading} or None,
        "mixed_decimals": schema.mixed_decimals or None,
        "signs_unknown": schema.signs_unknown or None,
        "exposure": schema.exposure,
        "groups": schema.groups,
        "time": schema.time,
        "repeated_ids": schema.repeated_ids or None,
    }


def _reading(feature: Feature) -> dict[str, Any]:
    keys = {"decimal": feature.decimal, "day_first": feature.day_first, "unit": feature.unit, "na": feature.na or None}
    return {key: each for key, each in keys.items() if each is not None}


def read_schema(document: dict[str, Any]) -> Schema:
    """The schema in a tree file. The splits complete it: they show which dates have times, and any unlisted levels."""
    features = _features(document)
    readings = value(document, "reading", dict, default={})
    names = {feature.name for feature in features}
    label_type = value(document, "label_type", str, NONE)
    require(label_type in (None, *get_args(LabelType)), '"label_type" has an unknown name')
    schema = Schema(
        features=tuple(_as_read(each, readings) if each.name in readings else each for each in features),
        target=value(document, "target", str),
        classes=_texts(document, "classes"),
        label_type=label_type,
        na=_texts(document, "na"),
        others=tuple(_as_read(Feature(name), readings) for name in readings if name not in names),
        mixed_decimals=value(document, "mixed_decimals", bool, default=False),
        signs_unknown=value(document, "signs_unknown", bool, default=document.get("version") == 1),
        exposure=value(document, "exposure", str, NONE),
        groups=value(document, "groups", str, NONE),
        time=value(document, "time", str, NONE),
        repeated_ids=_texts(document, "repeated_ids"),
    )
    require(document.get("mode") == schema.mode, '"mode" does not fit "classes"')
    return schema


def _features(document: dict[str, Any]) -> list[Feature]:
    listed = typed(value(document, "features", list), "features", dict)
    names = column(listed, "name", str)
    kinds = column(listed, "kind", str)
    indices(kinds, get_args(Kind), "kind")
    features = list(map(Feature, names, kinds))
    levels = value(document, "levels", dict, default={})
    ordered = set(_texts(document, "ordered"))
    require(ordered <= levels.keys(), 'a feature is "ordered", but has no "levels"')
    for f, (name, labels) in zip(indices(list(levels), names, "levels").tolist(), levels.items(), strict=True):
        require(kinds[f] == "category", '"levels" names a feature that is no category')
        features[f] = replace(features[f], levels=_texts({"levels": labels}, "levels"), ordered=name in ordered)
    return features


def _as_read(feature: Feature, readings: dict[str, Any]) -> Feature:
    (record,) = typed([readings[feature.name]], "reading", dict)
    require(record.get("decimal") in (None, ".", ","), '"decimal" is neither "." nor ","')
    return replace(
        feature,
        decimal=record.get("decimal"),
        day_first=value(record, "day_first", bool, NONE),
        unit=value(record, "unit", str, NONE),
        na=_texts(record, "na"),
    )


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(typed(value(record, key, list, default=[]), key, str))
