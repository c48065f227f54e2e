from offlocal.cli.main import main

main()
