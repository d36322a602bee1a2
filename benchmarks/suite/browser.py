"""Tasks in Chromium, on the pages in `pages/`."""

from benchmarks.suite.world import Step, Task, expecting


def visit(page: str, heading: str) -> Step:
    return expecting(f"Open chromium {{site}}/{page}.html", f'The page shows "{heading}"')


SEND_ORDER = expecting("Click Send order", 'The page shows "Thank you"')

TASKS = [
    Task(
        "page-order",
        "At {site}/order.html, order {count} for {name} in Norway, by express and gift-wrapped",
        [
            visit("order", "Order form"),
            'Type "{name}" into Name',
            'Type "{count}" into Quantity',
            'Select "Norway" in Country',
            'Select "Express" in Delivery',
            "Check Gift wrap",
            SEND_ORDER,
        ],
        lambda world: (
            world.posts
            == [{"name": world["name"], "count": world["count"], "country": "Norway", "by": "express", "gift": "on"}]
        ),
        inputs={"name": "Corner Shop", "count": "3"},
    ),
    Task(
        "page-row",
        "At {site}/branches.html, change the number of desks of the Oslo branch to {count}",
        [
            visit("branches", "Branches"),
            expecting("Click Edit in the row for Oslo", "A dialog is open"),
            'Type "{count}" into Desks',
            expecting("Click Save", 'The page shows "Oslo was updated"'),
        ],
        lambda world: world.posts == [{"city": "Oslo", "desks": world["count"]}],
        inputs={"count": "64"},
    ),
    Task(
        "page-settings",
        "At {site}/settings.html, turn the weekly digest on and the mentions off, and apply that",
        [
            visit("settings", "Settings"),
            expecting("Click Notifications", 'The page shows "Weekly digest"'),
            "Check Weekly digest",
            "Uncheck Mentions",
            expecting("Click Apply", 'The page shows "Settings applied"'),
        ],
        lambda world: world.posts == [{"public": "on", "digest": "on", "replies": "on"}],
    ),
    Task(
        "page-wizard",
        'At {site}/booking.html, book the room Birch for "{title}" with a projector',
        [
            visit("booking", "Step 1 of 3"),
            'Type "{title}" into Title',
            expecting("Click Next", 'The page shows "Step 2 of 3"'),
            'Select "Birch" in Room',
            expecting("Click Continue", 'The page shows "Step 3 of 3"'),
            "Check Projector",
            expecting("Click Book", 'The page shows "Booked"'),
        ],
        lambda world: world.posts == [{"title": world["title"], "room": "Birch", "projector": "on"}],
        inputs={"title": "Budget review"},
    ),
    Task(
        "page-search",
        "At {site}/catalogue.html, search for lamps and add the desk lamp to the basket",
        [
            visit("catalogue", "Catalogue"),
            'Type "lamp" into Product',
            expecting("Click Search", 'The page shows "3 results"'),
            expecting("Click Add in the row for Desk lamp", 'The page shows "Desk lamp is in the basket"'),
        ],
        lambda world: world.posts == [{"add": "Desk lamp"}],
    ),
]
