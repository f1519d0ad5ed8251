"""Each of these tests passes alone. The last fails after some of the others."""

import decimal
import os
import unittest

DISCOUNTS: dict[str, int] = {}


def total(amount: str) -> str:
    off = DISCOUNTS.get(os.environ.get("CUSTOMER", ""), 0)
    return str((decimal.Decimal(amount) - off).quantize(decimal.Decimal("0.01")))


class Prices(unittest.TestCase):
    def test_whole_amount(self) -> None:
        self.assertEqual(total("5")[-3:], ".00")

    def test_rounding_down(self) -> None:
        decimal.getcontext().rounding = decimal.ROUND_DOWN
        self.assertEqual(total("0.019"), "0.01")

    def test_staff_discount(self) -> None:
        DISCOUNTS["staff"] = 2
        self.assertIn("staff", DISCOUNTS)

    def test_default_context(self) -> None:
        decimal.setcontext(decimal.Context())
        self.assertEqual(total("0.019"), "0.02")

    def test_staff_login(self) -> None:
        os.environ["CUSTOMER"] = "staff"
        self.assertEqual(total("5")[-3:], ".00")

    def test_nonsense(self) -> None:
        self.assertRaises(decimal.InvalidOperation, total, "five")

    def test_invoice(self) -> None:
        self.assertEqual(total("19.999"), "20.00")
