require "json"
require_relative "support/money"

module Billing
  # An amount that is owed.
  class Invoice < Base::Record
    include Payable
    TERMS = 30

    def self.build(lines,
                   customer)
      total = Money.new(lines)
      notify(customer)
    end

    # True once settled.
    def paid?
      balance.zero?
    end
  end
end

RSpec.describe Billing::Invoice do
  it "starts unpaid" do
    expect(subject)
  end
end
