"""What the other files in tests/samples hold, in the form that expected_syntax.py describes."""

EXPECTED = {
    "basket.ex": {
        "symbols": """
            class     1  1  1 14 -1 Shop.Basket
            function  5  7  7 11  0 total
            function 13 13 13 13  0 zero
        """,
        "references": "Shop:3 LineItem:3 Tax:3 total:6 is_list:9 Tax:10 add:10 LineItem:10",
        "imports": ["Shop.LineItem", "Shop.Tax"],
        "comments": [(2, 2), (5, 5)],
    },
    "timer.lua": {
        "symbols": """
            constant  2  2  2  2 -1 M
            function  4  5  5  7 -1 M.start
            function  9  9  9 11 -1 M.stop
        """,
        "references": "require:1 now:6 report:10",
        "imports": ["util.clock"],
        "comments": [(4, 4)],
    },
    "pool.zig": {
        "symbols": """
            class     4  5  5 11 -1 Pool
            function  8  8  8 10  0 take
            function 13 13 13 15 -1 takes one
        """,
        "references": "Size:6 Pool:8 next:9 check:14",
        "imports": ["./page.zig"],
        "comments": [(4, 4)],
    },
    "Meter.m": {
        "symbols": """
            class     3  3  3  5 -1 Meter
            function  4  4  4  4  0 levelAt
            class     7  7  7 12 -1 Meter
            function  8  9  9 11  2 levelAt
        """,
        "references": "Gauge:3 Tank:4 Tank:9 volumeAt:10",
        "imports": ["Gauge.h"],
        "comments": [(8, 8)],
    },
    "orders.sql": {
        "symbols": """
            class     1  2  2  4 -1 orders
            class     6  6  6  6 -1 open_orders
            function  8  8  8 10 -1 order_count
        """,
        "references": "customers:3 orders:6",
        "imports": [],
        "comments": [(1, 1)],
    },
    "storage.tf": {
        "symbols": """
            class     1  2  2  4 -1 aws_s3_bucket.logs
            class     6  6  6  8 -1 module.network
            key      10 10 10 12 -1 locals
        """,
        "references": "bucket_name:3",
        "imports": ["./network"],
        "comments": [(1, 1)],
    },
    "theme.css": {
        "symbols": """
            key       3  4  4  7 -1 .button:hover, .link
            key       9  9  9 13 -1 (min-width: 40em)
            key      10 10 10 12  1 .button
        """,
        "references": "",
        "imports": ["reset.css"],
        "comments": [(3, 3)],
    },
    "package.json": {
        "symbols": """
            key       3  3  3  5 -1 scripts
        """,
        "references": "",
        "imports": [],
        "comments": [],
    },
    "compose.yaml": {
        "symbols": """
            key       1  1  1  7 -1 services
            key       2  3  3  4  0 db
            key       5  5  5  7  0 web
            key       6  6  6  7  2 ports
        """,
        "references": "",
        "imports": [],
        "comments": [(2, 2)],
    },
    "project.toml": {
        "symbols": """
            key       1  1  1  2 -1 project
            key       4  5  5  6 -1 tool.ruff
        """,
        "references": "",
        "imports": [],
        "comments": [(4, 4)],
    },
    "counter.dart": {
        "symbols": """
            class     5  6  6 21 -1 Counter
            constant  7  7  7  7  0 limit
            function  9  9  9 11  0 Counter
            function 13 13 13 13  0 next
            function 15 16 16 20  0 save
            function 23 23 23 25 -1 main
        """,
        "references": "Widget:6 Future:16 Store:18 write:18 run:24 Counter:24",
        "imports": ["lib/store.dart", "./badge.dart"],
        "comments": [(5, 5)],
    },
    "models.prisma": {
        "symbols": """
            class     1  2  2  5 -1 Customer
            class     7  7  7  9 -1 Tier
        """,
        "references": "Int:3 Order:4 GOLD:8",
        "imports": [],
        "comments": [(1, 1)],
    },
    "UserCard.vue": {
        "symbols": """
            key       1  1  1  4 -1 template
            function  9 10 10 12 -1 open
            key      15 15 15 17 -1 style
        """,
        "references": "UserAvatar:2 avatarSize:2 open:2 BaseButton:3 formatName:3 Event:10 navigate:11",
        "imports": ["./names"],
        "comments": [(9, 9)],
    },
    "Menu.svelte": {
        "symbols": """
            function  3  3  3  5 -1 close
        """,
        "references": "hide:4 menuItems:8 Item:9 closeMenu:9",
        "imports": ["./Item.svelte"],
        "comments": [],
    },
    "Post.astro": {
        "symbols": """
            constant  3  3  3  3 -1 posts
        """,
        "references": "loadPosts:3 Layout:5 asCard:5 map:5",
        "imports": ["../Layout.astro"],
        "comments": [],
    },
    "receipt.html": {
        "symbols": """
            function  2  2  2  4 -1 price_tag
            key       5  5  5  8 -1 content
            function 11 11 11 13 -1 printIt
        """,
        "references": "price_tag:2 format_price:3 link_to:6 order_path:6 OrderRow:7 isAdmin:7 send:12",
        "imports": [],
        "comments": [],
    },
}
