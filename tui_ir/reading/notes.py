"""What there is to say of how a source was read."""

from dataclasses import dataclass, field, replace

from tui_ir.i18n import ngettext

# Left out, these take with them text that the user would expect to find.
_WRITINGS = (".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".odp", ".epub", ".xls", ".xlsx")


@dataclass
class Notes:
    """What reading a source found out, beside its documents."""

    remarks: list[str] = field(default_factory=list)
    """Said as the source is indexed, and to whoever inspects it."""
    warnings: list[str] = field(default_factory=list)
    """Said each time that it is opened, since results may be wrong or incomplete."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Files that gave no document, or broke partway, each with the reason."""
    has_lost_text: bool = False
    """Whether a skipped file was broken, or is of a kind that people write in."""
    ids_are_places: bool = False
    """Whether ids are line or list numbers, which an edit hands to other documents."""
    sole_ids: dict[str, str] = field(default_factory=dict)
    """For each file of a folder that is one record with an id of its own, that id."""
    titled: list[str] = field(default_factory=list)
    """The files that are each one document with a title."""
    record_counts: dict[str, int] = field(default_factory=dict)
    """How many records each file of a folder gave."""

    @property
    def is_mostly_titled(self) -> bool:
        return len(self.titled) > max(sum(self.record_counts.values()) / 2, 1)

    def skip(self, name: str, reason: str, is_broken: bool) -> None:
        self.skipped.append((name, reason))
        self.has_lost_text |= is_broken or name.lower().removesuffix(".gz").endswith(_WRITINGS)

    def updated(self, changed: set[str], later: "Notes", names: list[str]) -> "Notes":
        """These notes, with the `later` ones on the `changed` files, among those of these names."""
        reasons = {n: why for n, why in self.skipped if n not in changed} | dict(later.skipped)
        return replace(
            self,
            skipped=[(name, reasons[name]) for name in names if name in reasons],
            has_lost_text=self.has_lost_text or later.has_lost_text,
            sole_ids={n: id for n, id in self.sole_ids.items() if n not in changed}
            | later.sole_ids,
            titled=[name for name in self.titled if name not in changed] + later.titled,
            record_counts={n: count for n, count in self.record_counts.items() if n not in changed}
            | later.record_counts,
        )

    def count_skipped(self) -> None:
        """Add a note of how many files were skipped, if any were."""
        note = ngettext(
            "skipped {n} file; `tui-ir inspect SOURCE --skipped` says why",
            "skipped {n} files; `tui-ir inspect SOURCE --skipped` says why",
            len(self.skipped),
        )
        if self.skipped:
            (self.warnings if self.has_lost_text else self.remarks).append(note)
