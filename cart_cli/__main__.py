from cart_cli.cli.main import main

main()
