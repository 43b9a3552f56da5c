"""The text of a SPEC, `model:key=value,key=value`, which ranking and recommending share."""

from collections.abc import Collection, Iterable

from tui_ir.engine.parameters import Value
from tui_ir.errors import SettingError
from tui_ir.i18n import _


def name_and_settings(spec: str, models: Collection[str]) -> tuple[str, str]:
    name, _colon, settings = spec.partition(":")
    name = name.strip().lower()
    if name not in models:
        known = ", ".join(models)
        raise SettingError(_("unknown model “{name}”; use {known}", name=name, known=known))
    return name, settings


def key_and_value(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise SettingError(_("“{text}” should be key=value", text=setting))
    return key.strip().lower(), value.strip()


def show_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def show_spec(name: str, settings: Iterable[tuple[str, Value]]) -> str:
    stated = ",".join(f"{key}={show_value(value)}" for key, value in settings)
    return f"{name}:{stated}" if stated else name
