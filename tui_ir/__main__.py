from tui_ir.cli.main import run

run()
