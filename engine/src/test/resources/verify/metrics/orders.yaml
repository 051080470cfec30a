metrics:
  revenue:
    formula: sum(lines.quantity * lines.price * (1 - lines.discount))
    filter: orders.status <> 'cancelled'
    time: orders.placed_on
    synonyms: [sales]
  gross revenue: {formula: sum(lines.quantity * lines.price)}
  shipping: {formula: sum(orders.freight), filter: NOT orders.is_test}
  paid orders: {formula: count(orders.id), filter: orders.status = 'paid'}
  sales count: {formula: count(orders.id), filter: orders.status <> 'cancelled'}
  order value: {formula: revenue / "sales count"}
  paid rate: {formula: 1.0 * "paid orders" / count(orders.id)}
  running revenue: {formula: revenue, cumulative: all time}
  prior takings: {formula: revenue, offset: 1 month}
  momentum: {formula: revenue - "prior takings"}
  margin: {formula: revenue - sum(orders.cost), synonyms: [profit]}
  wrapping: {formula: sum(orders.freight), filter: gift_orders.order_id IS NOT NULL}
  postage: {formula: sum(parcels.price_cents) / 100.0}
  late rate: {formula: 100.0 * count(CASE WHEN parcels.late THEN 1 END) / count(parcels.id)}
  buyers: {formula: count(DISTINCT orders.customer_id), filter: orders.status <> 'cancelled'}
  visits: {formula: count(visits.id), filter: visits.cost > 0}
  bonus: {formula: sum(orders.bonsu)}
