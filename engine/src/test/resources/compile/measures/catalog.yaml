metrics:
  revenue:
    formula: sum(order_lines.quantity * order_lines.price)
    filter: orders.status <> 'cancelled'
    time: orders.placed
    synonyms: [net sales]
  margin:
    formula: sum(order_lines.quantity * (order_lines.price - products.cost))
  units:
    formula: sum(order_lines.quantity)
  shipping:
    formula: sum(orders.freight)
    time: orders.placed
  order count:
    formula: count(orders.id)
    filter: orders.status <> 'cancelled'
    time: orders.placed
  open orders:
    formula: count(*)
    tables: [orders]
    filter: orders.status = 'open'
  buyers:
    formula: count(DISTINCT orders.customer_id)
    time: orders.placed
  mug shipping:
    formula: sum(orders.freight)
    filter: products.name = 'Mug'
  retail shipping:
    formula: sum(orders.freight)
    filter: customers.segment = 'retail'
  last order:
    formula: max(orders.placed)
  signups:
    formula: count(customers.id)
    time: customers.joined
  refunded:
    formula: sum(refunds.amount)
    time: refunds.refunded
  marketing:
    formula: sum(spend.amount)
    time: spend.spent
  payroll:
    formula: sum(employees.salary)
  order value:
    formula: revenue / "order count"
  paid order value:
    formula: '"order value"'
    filter: orders.status = 'paid'
  return on spend:
    formula: revenue / marketing
  kept:
    formula: revenue - coalesce(refunded, 0)
  revenue so far:
    formula: revenue
    cumulative: all time
  revenue this year:
    formula: revenue
    cumulative: year to date
  recent buyers:
    formula: buyers
    cumulative: 60 days
  monthly shipping:
    formula: shipping
    cumulative: 1 month
  earlier shipping: {formula: shipping, offset: 1 month}
  shipping growth: {formula: shipping - "earlier shipping"}
  earlier growth: {formula: '"shipping growth"', offset: 2 months}
  opening shipping: {formula: shipping, offset: start of year}
  first shipping total: {formula: shipping, cumulative: all time, period_agg: first}
  usual daily shipping: {formula: shipping, cumulative: 1 day, period_agg: average}
  usual order value: {formula: '"order value"', cumulative: 7 days, period_agg: average}
joins:
  - {table: orders, columns: customer_id, target: customers, target_columns: id, preferred: true}
