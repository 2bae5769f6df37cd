from ctxrouted.engine.repo_map import repo_map
from support.webshop import WEBSHOP


def test_the_map_gives_parts_then_entry_points_then_definitions(harness, sandbox):
    users = {f"web/src/c{n}.ts": 'import { cn } from "./utils";\ncn();\n' for n in range(9)}
    parts, entries, *blocks = repo_map(harness.loaded(sandbox.repository(WEBSHOP | users)).view(), 1000).split("\n\n")
    assert [row.partition(" ")[0] for row in parts.split("\n")] == ["Parts,", "web/", "server/", "db/", "Tests:"]
    assert entries == "Entry points:\nserver/main.py\nweb/src/main.ts\nserver/urls.py\ndb/schema.rb"
    files = [block.partition("\n")[0] for block in blocks]
    assert files.index("server/routes/orders.py") < files.index("web/src/utils.ts")
    assert not [path for path in files if "test" in path or "migrate" in path]
