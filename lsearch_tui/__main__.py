import sys

from lsearch_tui.cli.main import main

sys.exit(main())
