import grimp
import networkx


def test_no_module_imports_itself_through_others():
    """Imports for type checking count too, since they tie two files together just the same."""
    modules = grimp.build_graph("mmos_tui", cache_dir=None)
    graph = networkx.DiGraph(
        (module, imported)
        for module in modules.modules
        for imported in modules.find_modules_directly_imported_by(module)
    )
    assert [ring for ring in networkx.strongly_connected_components(graph) if len(ring) > 1] == []
