"""What each file in tests/samples holds.

A symbol is `kind start line body end parent [owner.]name`, a reference `name:line`.
"""

EXPECTED = {
    "Button.tsx": {
        "symbols": """
            class     4  4  4  4 -1 Props
            function  6  7  7 14 -1 Button
        """,
        "references": """
            memo:7 Props:7 useTheme:8 Icon:11
        """,
        "imports": ["react", "./Icon"],
        "comments": [(6, 6)],
    },
    "cache.rs": {
        "symbols": """
            constant  6  6  6  6 -1 LIMIT
            class     8 10 10 12 -1 Cache
            class    14 14 14 16 -1 Evict
            function 15 15 15 15  2 evict
            class    18 18 18 27 -1 Cache
            function 19 20 22 26  4 evict
            function 29 29 29 31 -1 trace
            function 36 36 36 38 -1 flush
            class    41 42 42 46 -1 tests
            function 45 45 45 45  8 evicts
        """,
        "references": """
            K:10 Vec:11 Page:11 K:18 Evict:18 Page:23 oldest:23 retain:24 trace:25 cfg_disk:33 sync:37
        """,
        "imports": [
            "self::entry",
            "crate::store",
            "crate::store::disk::Page",
            "crate::store::disk::Reader",
            "crate::store::util",
            "super::Clock",
            "self::spill",
        ],
        "comments": [(1, 1), (8, 8)],
    },
    "cart.js": {
        "symbols": """
            class     5  8  8 19 -1 Cart
            constant  9  9  9  9  0 LIMIT
            function 10 10 10 12  0 onChange
            function 14 14 15 18  0 add
            function 21 21 21 25 -1 total
            function 23 23 23 23  4 round
            function 27 27 27 27 -1 Cart.clear
            class    29 29 29 34 -1 Cart
            function 31 31 31 33  7 adds an item
        """,
        "references": """
            require:3 Store:8 emit:11 Line:16 price:17 round:23 Badge:24 round:24 describe:29 it:31 expect:32
            total:32
        """,
        "imports": ["./price.js", "../shared/money", "node:fs", "./tax"],
        "comments": [(5, 7)],
    },
    "deploy.sh": {
        "symbols": """
            constant  5  5  5  5 -1 TARGET
            constant  6  6  6  6 -1 RETRIES
            function  8  9  9 13 -1 upload
            function 15 15 15 17 -1 main
        """,
        "references": """
            source:2 dirname:3 log_info:12 upload:16
        """,
        "imports": ["./lib/log.sh", "./env.sh"],
        "comments": [(1, 1), (8, 8)],
    },
    "invoice.rb": {
        "symbols": """
            class     4  4  4 21 -1 Billing
            class     5  6  6 20  0 Invoice
            constant  8  8  8  8  1 TERMS
            function 10 10 11 14  1 build
            function 16 17 17 19  1 paid?
            class    23 23 23 27 -1 Invoice
            function 24 24 24 26  5 starts unpaid
        """,
        "references": """
            require:1 require_relative:2 Base:6 Record:6 include:7 Payable:7 Money:12 new:12 notify:13 zero?:18
            RSpec:23 describe:23 Billing:23 it:24 expect:25
        """,
        "imports": ["json", "./support/money"],
        "comments": [(5, 5), (16, 16)],
    },
    "Ledger.java": {
        "symbols": """
            class     7  9  9 30 -1 Ledger
            constant 10 10 10 10  0 LIMIT
            function 13 13 13 15  0 Ledger
            function 17 19 20 23  0 post
            class    25 25 25 25  0 Side
            class    27 27 27 29  0 Listener
            function 28 28 28 28  5 posted
        """,
        "references": """
            Service:8 Book:9 Auditable:9 Override:18 Receipt:19 Amount:19 Overdrawn:20 require:21 Receipt:22
            Receipt:28
        """,
        "imports": ["com.shop.money.Amount", "com.shop.util.Checks.require", "com.shop.tax"],
        "comments": [(7, 7), (17, 17)],
    },
    "Library.kt": {
        "symbols": """
            constant  6  6  6  6 -1 SHELVES
            class     8 10 10 20 -1 Library
            constant 11 11 11 11  1 open
            function 13 14 16 19  1 lend
            class    22 22 22 24 -1 Catalog
            function 23 23 23 23  4 size
            function 26 26 26 26 -1 Book.isLate
            class    28 28 28 28 -1 Shelf
        """,
        "references": """
            Singleton:9 Store:10 Service:10 Throws:13 Book:15 Loan:16 today:17 save:18 Book:26 Boolean:26
            List:28 Book:28
        """,
        "imports": ["com.shop.model.Book", "com.shop.util"],
        "comments": [(8, 8)],
    },
    "Mailer.php": {
        "symbols": """
            constant  8  8  8  8 -1 RETRIES
            class    10 12 13 23 -1 Mailer
            constant 15 15 15 15  1 FROM
            function 17 17 18 22  1 send
            function 25 25 25 27 -1 render
        """,
        "references": """
            Service:11 Transport:12 Sender:12 Logs:14 User:17 Receipt:17 Message:19 Queue:20 push:20 deliver:21
            render:21
        """,
        "imports": ["App\\Models\\User", "App\\Support\\Queue", "App\\Support\\Clock", "./helpers.php"],
        "comments": [(10, 10)],
    },
    "Orders.cs": {
        "symbols": """
            class     7  9 10 24 -1 Orders
            constant 11 11 11 11  0 Limit
            function 13 13 13 13  0 Owner
            function 15 15 15 15  0 Orders
            function 17 18 20 23  0 Place
            class    26 26 26 26 -1 Line
        """,
        "references": """
            Service:8 Repository:9 Order:9 IOrders:9 Customer:13 HttpPost:17 Receipt:18 Order:19 Validate:21
            Receipt:22 Total:22
        """,
        "imports": ["System", "Shop.Billing", "Shop.Data.Store"],
        "comments": [(7, 7)],
    },
    "Parser.hs": {
        "symbols": """
            class     6  7  7  7 -1 Term
            class     9  9  9 10 -1 Pretty
            function 10 10 10 10  1 pretty
            class    12 12 12 13 -1 Term
            function 13 13 13 13  3 pretty
            function 15 16 17 21 -1 size
            constant 23 24 24 25 -1 limit
        """,
        "references": """
            Token:4 Token:7 Term:7 String:10 Pretty:12 render:13 Term:16 Int:17 Leaf:18 Pair:19 add:19 size:19
            size:21 Int:24
        """,
        "imports": ["Data.Map", "Shop.Token"],
        "comments": [(6, 6), (15, 15), (23, 23)],
    },
    "Player.swift": {
        "symbols": """
            constant  3  3  3  3 -1 maxVolume
            class     5  7  7 19 -1 Player
            constant  8  8  8  8  1 shared
            function 10 10 10 12  1 init
            function 14 14 16 18  1 play
            class    21 21 21 23 -1 Source
            function 22 22 22 22  5 next
            class    25 25 25 29 -1 Player
            function 26 26 26 28  7 title
            class    31 31 31 31 -1 Tracks
        """,
        "references": """
            MainActor:6 Device:7 Player:8 Int:10 clamp:11 Track:15 Bool:16 start:17 Track:22 String:26
            describe:27 Track:31
        """,
        "imports": ["Foundation"],
        "comments": [(5, 5)],
    },
    "queue.ts": {
        "symbols": """
            constant  4  4  4  4 -1 RETRIES
            class     6  7  7  9 -1 Runner
            function  8  8  8  8  1 run
            class    11 11 11 11 -1 Outcome
            class    13 13 13 15 -1 State
            class    17 18 18 27 -1 Queue
            constant 19 19 19 19  5 size
            function 21 22 22 24  5 run
            function 26 26 26 26  5 drain
            class    29 29 29 33 -1 Queues
            function 30 30 30 32  9 create
        """,
        "references": """
            T:7 Closable:7 T:8 Promise:8 Failure:11 Injectable:17 Base:18 Runner:18 Job:18 Timed:21 Job:22
            Promise:22 submit:23 Queue:30 MemoryQueue:31
        """,
        "imports": ["@/jobs", "./legacy"],
        "comments": [(6, 6)],
    },
    "ring.c": {
        "symbols": """
            constant  4  4  4  4 -1 CAPACITY
            function  5  5  5  6 -1 NEXT
            class     8 11 11 11 -1 ring_t
            class    13 13 13 15 -1 slot
            constant 17 17 17 17 -1 spare
            function 19 21 22 25 -1 ring_new
            function 27 27 27 27 -1 ring_size
        """,
        "references": """
            ring_t:14 ring_t:20 malloc:24 ring_t:27
        """,
        "imports": ["<stdlib.h>", "util/ring.h"],
        "comments": [(8, 8), (19, 19)],
    },
    "Router.scala": {
        "symbols": """
            class     6  8  8 17 -1 Router
            constant  9  9  9  9  0 limit
            function 11 11 13 16  0 route
            class    19 19 19 21 -1 Handler
            function 20 20 20 20  3 close
            class    23 23 23 25 -1 Router
            class    24 24 24 24  5 Routes
        """,
        "references": """
            deprecated:7 Clock:8 Handler:8 Order:12 Reply:13 read:14 Reply:15 render:15 Unit:20 List:24
            Router:24
        """,
        "imports": ["shop.model.Order", "shop.util.Clock", "shop.util.Log"],
        "comments": [(6, 6)],
    },
    "server.go": {
        "symbols": """
            constant 10 11 11 11 -1 Port
            constant 12 12 12 12 -1 Host
            constant 15 15 15 15 -1 ErrClosed
            class    17 18 18 20 -1 Server
            class    22 22 22 24 -1 Handler
            function 23 23 23 23  4 Serve
            function 26 27 29 32 -1 Server.Start
            function 34 34 34 36 -1 New
        """,
        "references": """
            Errorf:15 any:18 DB:19 Request:23 error:23 Server:27 T:27 int:28 error:29 listen:31 Handler:34
            Mux:35
        """,
        "imports": ["fmt", "example.com/shop/internal/store"],
        "comments": [(1, 1), (10, 10), (17, 17), (26, 26)],
    },
    "session.py": {
        "symbols": """
            constant  8  9  9  9 -1 LIFETIME
            function 10 10 10 10 -1 shorten
            class    13 15 15 33 -1 Session
            constant 21 21 21 21  2 table
            function 23 24 26 33  2 validate
            function 30 30 30 31  4 fresh
            class    36 36 36 36 -1 Token
            constant 39 39 39 39 -1 FAST
        """,
        "references": """
            register:14 Model:15 Expiring:15 str:21 traced:23 Token:25 list:26 User:26 loads:28 age:31
            load_user:33 fresh:33 str:36
        """,
        "imports": ["os.path", "json", ".signals", "..store.users.User", "..store.users.load", ".errors"],
        "comments": [(1, 1), (8, 8), (13, 13), (16, 19), (27, 27)],
    },
    "shape.cpp": {
        "symbols": """
            constant  5  5  5  5 -1 kPi
            class     6  6  6  6 -1 Points
            class     8 10 10 15 -1 Shape
            function 12 12 12 12  2 Shape
            function 13 13 13 13  2 area
            function 14 14 14 14  2 first
            function 17 17 17 20 -1 Circle.area
            function 24 24 24 24 -1 Circle.~Circle
            function 26 26 26 28 -1 Circle.HasArea
        """,
        "references": """
            vector:6 Point:6 T:9 Drawable:10 T:14 front:14 Box:18 square:19 Circle:26 check:27
        """,
        "imports": ["geo/shape.h"],
        "comments": [(8, 8)],
    },
}
