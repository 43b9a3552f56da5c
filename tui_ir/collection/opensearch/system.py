"""The SPEC of a server's system: `opensearch`, or `opensearch:template=FILE`."""

from dataclasses import dataclass
from functools import cached_property

from tui_ir.engine import COMMON, Choice, Parameter, System
from tui_ir.engine.models import Model
from tui_ir.errors import SettingError
from tui_ir.i18n import N_, _

_TEMPLATE = Choice("template", N_("a file with your own search request"), ("",), lambda _path: None)
_OF_DEFAULT_QUERY = tuple(p for p in COMMON if p.name in ("operator", "fields"))
MODEL = Model("opensearch", N_("the server's own ranking"), (*_OF_DEFAULT_QUERY, _TEMPLATE))


@dataclass(frozen=True)
class RemoteSystem(System):
    """The server's default query with its settings, or a template."""

    @staticmethod
    def parse(spec: str) -> System:
        name, _colon, settings = spec.partition(":")
        if name.strip().lower() != MODEL.name:
            raise SettingError(
                _(
                    "a server has no model “{name}”; use opensearch or opensearch:template=FILE, "
                    "or a --run of a local index",
                    name=name,
                )
            )
        return RemoteSystem(MODEL.name).with_settings(settings)

    @property
    def model(self) -> Model:
        return MODEL

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in MODEL.parameters}

    @property
    def controls(self) -> dict[str, Parameter]:
        if self.stated("template"):
            return {"template": _TEMPLATE}
        return {n: p for n, p in self.parameters.items() if n == "operator" or self.stated(n)}

    def _check(self, key: str) -> None:
        if key not in self.parameters:
            cause = _("{model} has no parameter “{key}”; it has {known}")
            known = ", ".join(self.parameters)
            raise SettingError(cause.format(model=self.name, key=key, known=known))
