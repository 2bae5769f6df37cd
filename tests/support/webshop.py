"""A small application with a client, a server, translations and a schema."""

import json


def filler(name, count=60):
    return "".join(
        f"\n\ndef {name}_{n}(value):\n    return [value * {n}, value + {n}, value - {n}]\n" for n in range(count)
    )


ORDERS = f"""\
from fastapi import APIRouter, Depends

from server.auth import current_user

router = APIRouter(prefix="/orders")


@router.get("/{{order_id}}")
def read(order_id, user=Depends(current_user)):
    return load(order_id)
{filler("step")}

@router.delete("/{{order_id}}")
def cancel(order_id, user=Depends(current_user)):
    return refund_all(order_id)
"""

LABELS = {"checkout": {"title": "Almost there", "confirm": "Place my order"}, "profile": {"title": "Delivery address"}}

WEBSHOP = {
    "server/pyproject.toml": '[project]\nname = "server"\n',
    "server/main.py": "from server.routes import orders\n\n\ndef create_app():\n    return [orders.router]\n",
    "server/auth.py": "def current_user(token):\n    # current_user is cached\n    return token.user\n",
    "server/routes/orders.py": ORDERS,
    "server/urls.py": 'urlpatterns = [\n    path("invoices/<int:number>/print/", views.print_invoice),\n]\n',
    "server/views.py": filler("view") + "\n\ndef print_invoice(request):\n    return render('billing/paper.html')\n",
    "server/templates/billing/paper.html": "<p>{{ current_user.name }}</p>\n",
    "server/tests/test_auth.py": "from server.auth import (\n    current_user,\n)\n\ncurrent_user(None)\n",
    "db/schema.rb": (
        "# This file is auto-generated from the current state of the database.\n"
        'Schema.define do\n  create_table "coupons" do |t|\n    t.string "code"\n    t.date "expires_on"\n  end\nend\n'
    ),
    "db/migrate/20200101000000_create_coupons.rb": (
        "class CreateCoupons\n  def change\n    create_table :coupons do |t|\n"
        '      t.string "code"\n    end\n  end\nend\n'
    ),
    "web/package.json": '{"name": "web"}',
    "web/src/main.ts": 'import Step from "./Step.vue";\n\nexport function start() {\n  return mount(Step);\n}\n',
    "web/src/utils.ts": "export function cn(name) {\n  return name;\n}\n",
    "web/src/client.ts": "export function stop(id) {\n  return fetch(`/api/orders/${id}`, { method: 'DELETE' });\n}\n",
    "web/src/Step.vue": "<template>\n  <price-tag />\n  <button>{{ $t('checkout.confirm') }}</button>\n</template>\n",
    "web/src/Who.vue": "<script setup>\nconst t = use('profile');\n</script>\n\n<p>{{ t('title') }}</p>\n",
    "web/src/PriceTag.vue": "<template>\n  <b>1</b>\n</template>\n",
    "web/app/api/gifts/[id]/route.ts": "export function GET() {\n  a();\n}\n\nexport function POST() {\n  b();\n}\n",
    "web/locales/en.json": json.dumps(LABELS, indent=2),
    "web/locales/de.json": json.dumps(LABELS, indent=2).replace("Place my order", "Jetzt verbindlich bestellen"),
    "README.md": "# Webshop\n\nHandlers get the `current_user`.\n",
}
