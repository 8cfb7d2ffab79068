import graphlib

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("lsearch_tui", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "lsearch_tui.cli.local" in imports["lsearch_tui.cli.main"]  # inside a function
    assert "lsearch_tui.core.overview" in imports["lsearch_tui.helper.messages"]  # for types
    graphlib.TopologicalSorter(imports).prepare()
