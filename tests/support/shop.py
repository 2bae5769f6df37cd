"""A small project to route prompts in."""

SESSION = '''\
"""Who is logged in."""

import time

from shop.auth.tokens import decode_token

IDLE_SECONDS = 1800


class Session:
    def __init__(self, users, key):
        self.users = users
        self.key = key
        self.seen = {}

    def validate(self, token):
        claims = decode_token(token, self.key)
        if claims["expires"] < time.time():
            raise PermissionError("the session has expired")
        self.touch(claims["id"])
        return self.users[claims["subject"]]

    def touch(self, session_id):
        self.seen[session_id] = time.time()

    def evict_idle(self):
        oldest = time.time() - IDLE_SECONDS
        self.seen = {key: at for key, at in self.seen.items() if at > oldest}
'''

TOKENS = """\
import hmac
import json


def sign(body, key):
    return hmac.new(key, body.encode(), "sha256").hexdigest()


def decode_token(token, key):
    body, _, signature = token.rpartition(".")
    if not hmac.compare_digest(signature, sign(body, key)):
        raise ValueError("signature does not match the token body")
    return json.loads(body)
"""

CART = """\
from shop.pricing import apply_discount


class Cart:
    def __init__(self):
        self.items = []

    def add_item(self, product, quantity):
        if quantity < 1:
            raise ValueError("quantity must be at least one")
        self.items.append((product, quantity))

    def total(self, coupon=None):
        amount = sum(product.price * quantity for product, quantity in self.items)
        return apply_discount(amount, coupon)
"""

PRICING = """\
def apply_discount(amount, coupon):
    if coupon is None:
        return amount
    return round(amount * (1 - coupon.percent / 100), 2)


def shipping_cost(weight_grams, express):
    base = 4.9 if weight_grams < 2000 else 8.9
    return base * 2 if express else base
"""

SHOP = {
    "shop/__init__.py": "",
    "shop/auth/__init__.py": "",
    "shop/auth/session.py": SESSION,
    "shop/auth/tokens.py": TOKENS,
    "shop/cart.py": CART,
    "shop/pricing.py": PRICING,
    "web/invoice.ts": "export function renderInvoice(order: Order): string {\n  return `Invoice ${order.id}`;\n}\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_empty():\n    assert Cart().total() == 0\n",
    "docs/deploying.md": "# Deploying\n\nBuild the image.\n\n## Rolling back\n\nRedeploy the previous image tag.\n",
    "pyproject.toml": '[project]\nname = "shop"\n',
}


_POSTING = """\
def post_{0}(ledger, entry):
    if entry.amount == 0:
        raise ValueError("an entry of kind {0} needs an amount")
    posted = ledger.append(entry.account, entry.amount * {1})
    ledger.reconcile(entry.account, posted, rounding="half-even")
    return posted
"""
# Too long for one hook.
LEDGER = "\n\n".join(_POSTING.format(f"kind_{number}", number) for number in range(42))
LEDGER_PROMPT = "Fix shop/ledger.py: posting an entry with a negative amount reconciles the ledger wrongly"
