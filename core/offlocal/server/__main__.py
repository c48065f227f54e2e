from offlocal.server.main import main

main()
