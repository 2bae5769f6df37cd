package com.shop.billing;

import com.shop.money.Amount;
import static com.shop.util.Checks.require;
import com.shop.tax.*;

/** Records payments. */
@Service
public class Ledger extends Book implements Auditable {
    private static final int LIMIT = 100;
    private int count;

    public Ledger() {
        count = 0;
    }

    // Idempotent.
    @Override
    public Receipt post(Amount amount)
            throws Overdrawn {
        require(amount);
        return new Receipt(amount);
    }

    enum Side { DEBIT, CREDIT }

    interface Listener {
        void posted(Receipt receipt);
    }
}
