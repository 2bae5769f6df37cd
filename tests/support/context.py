"""Reading injected text back."""

import re


def sent_lines(context):
    """Each line of code in the text, by path and line number."""
    lines, path = {}, None
    for row in context.split("\n"):
        if numbered := re.fullmatch(r"(\d+)\t(.*)", row):
            lines[path, int(numbered[1])] = numbered[2]
        elif header := re.match(
            r"(.+?)(:\d+(-\d+)?( .*)?| \(whole file, .*| \(\d+ lines?, .*| .*, sent in parts; .*)$", row
        ):
            path = header[1]
    return lines


def assert_matches_disk(context, root):
    lines = sent_lines(context)
    assert lines
    for (path, number), text in lines.items():
        on_disk = (root / path).read_bytes().decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
        assert text == on_disk[number - 1], f"{path}:{number}"
