import sys

from lsearch_tui.cli.relay import main

sys.exit(main())
