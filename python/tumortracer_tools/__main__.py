from tumortracer_tools.cli import main

main()
