from ctxrouted.cli import main

main()
