from folder_order import faults


def faults_of(root, files):
    (root / "CMakeLists.txt").write_text("set(ZAFFRE_FOLDERS base chess search lab)\n")
    for name, text in files.items():
        (root / "host" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "host" / name).write_text(text)
    return list(faults(root))


def including(*names):
    return "".join(f'#include "{name}"\n' for name in names)


def test_a_use_against_the_order_is_named(tmp_path):
    files = {
        "base/a.c": including("base/a.h", "chess/c.h"),
        "chess/b.c": including("base/a.h") + "#include <mpi.h>\n/* printf() */ snprintf();\n",
        "lab/regress.c": including("search/root/f.h"),
        "search/other/g.h": "",
        "search/root/f.c": including("search/tree/d.h", "search/offload/e.h"),
        "search/tree/d.c": including("search/parallel/e.h"),
        "stray/c.h": "",
    }
    assert faults_of(tmp_path, files) == [
        "host/base/a.c: base may not use chess",
        "host/chess/b.c: <mpi.h> belongs in host/cluster",
        'host/lab/regress.c: it may not know of "search/',
        "host/search/other/g.h: its folder is not in SUBFOLDERS",
        "host/search/tree/d.c: search/tree may not use search/parallel",
        "host/stray/c.h: its folder is not in ZAFFRE_FOLDERS",
    ]


def test_only_the_tree_search_may_have_a_circle(tmp_path):
    files = {
        "chess/a.c": including("chess/a.h", "chess/b.h"),
        "chess/b.h": including("c.h"),
        "chess/c.c": including("chess/a.h"),
        "chess/c.h": "",
        "search/tree/d.c": including("search/tree/e.h"),
        "search/tree/e.c": including("search/tree/d.h"),
    }
    assert faults_of(tmp_path, files) == [
        "these include each other in a circle: chess/a > chess/b > chess/c > chess/a"
    ]
