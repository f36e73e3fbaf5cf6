from titlewright.cli.app import main

main()
