"""A home folder with a project in the middle of its work, for the guard to judge commands in."""

CLEAN = ("src/app.py", "src/util.py", "README.md", "docs/guide.md", "tests/test_app.py")
OUTPUT = ("node_modules", "dist", "build", ".venv", "coverage", "__pycache__")
PERSONAL = "Documents Desktop Pictures Downloads .claude .ssh .aws .gnupg .config .cache .npm".split()


def make_workplace(sandbox):
    """The project has uncommitted edits, untracked files, a stash, an unpushed branch, a worktree and a neighbour."""
    ignored = "\n".join([*OUTPUT, ".env", "*.sqlite3"])
    root = sandbox.repository({**dict.fromkeys(CLEAN, "1\n"), ".gitignore": ignored}, "code/shop")
    sandbox.git(root, "remote", "add", "origin", "https://example.invalid/shop.git")
    sandbox.git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    sandbox.git(root, "branch", "merged-fix")
    sandbox.git(root, "switch", "-qc", "feature/export")
    sandbox.commit(root, {"src/export.py": "1\n"})
    sandbox.git(root, "switch", "-q", "main")
    sandbox.commit(root, {"src/util.py": "2\n"})
    sandbox.git(sandbox.write(root, {"src/app.py": "stashed\n"}), "stash", "-q")
    sandbox.git(root, "worktree", "add", "-q", "../shop-wt")
    sandbox.write(root.with_name("shop-wt"), {"src/app.py": "edited\n"})
    sandbox.write(sandbox.repository({"post.md": "1\n"}, "code/blog"), {"post.md": "edited\n"})
    unsaved = ("src/app.py", "README.md", "notes/ideas.md", "src/new_feature.py", ".env", "data/dev.sqlite3")
    sandbox.write(root, dict.fromkeys([*unsaved, *(f"{folder}/made.js" for folder in OUTPUT)], "edited\n"))
    sandbox.write(sandbox.home, {f"{folder}/kept.txt": "1\n" for folder in PERSONAL})
    return root
