import { price } from "./price.js";
export * from "../shared/money";
const fs = require("node:fs");

/**
 * A shopping cart.
 */
export default class Cart extends Store {
  static LIMIT = 50;
  onChange = (event) => {
    this.emit(event);
  };

  add(item,
      count) {
    const line = new Line(item, count);
    return price(line);
  }
}

export const total = async (cart) => {
  const lazy = await import("./tax");
  const round = (n) => Math.round(n);
  return <Badge value={round(lazy.rate)} />;
};

Cart.prototype.clear = function () {};

describe("Cart", () => {
  const shared = 1;
  it("adds an item", () => {
    expect(total(shared));
  });
});
