from tui_ir.cli.main import main

raise SystemExit(main())
