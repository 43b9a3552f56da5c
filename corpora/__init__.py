"""The bundled corpora, one folder each. Installed as `tui_ir.corpora`."""
