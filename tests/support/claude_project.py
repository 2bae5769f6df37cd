"""A small project, and a prompt that only one of its functions answers."""

# It does not name the file, so a path in the request can only have come from ctxroute.
PROMPT = "Why does calculate_shipping_fee charge too much for heavy parcels?"
ANSWER_PATH = "shop/shipping.py"
ANSWER_LINE = "surcharge = max(0, parcel.weight_kg - 20) * 175"

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    ANSWER_PATH: f'''\
def calculate_shipping_fee(parcel):
    """The fee in cents. Heavy parcels pay a surcharge."""
    {ANSWER_LINE}
    return 490 + surcharge
''',
    "shop/accounts.py": """\
def register_customer(directory, email):
    if email in directory:
        raise ValueError("already registered")
    directory[email] = {"orders": []}
""",
    "shop/catalogue.py": """\
def find_products(products, word):
    return [product for product in products if word in product.title.lower()]
""",
}
