from surehand.cli import main

main()
