from reviewlens.cli import main

main(prog_name="reviewlens")
