from mmos_tui.cli.main import main

main()
