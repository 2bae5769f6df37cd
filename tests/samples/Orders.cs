using System;
using Shop.Billing;
using Db = Shop.Data.Store;

namespace Shop.Orders;

/// <summary>Places orders.</summary>
[Service]
public class Orders : Repository<Order>, IOrders
{
    public const int Limit = 10;
    private int count;
    public Customer Owner { get; set; }

    public Orders() { }

    [HttpPost]
    public Receipt Place(
        Order order)
    {
        Validate(order);
        return new Receipt(order.Total());
    }
}

public record Line(string Sku);
