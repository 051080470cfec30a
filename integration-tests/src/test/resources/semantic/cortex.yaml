name: ferries
tables:
  - name: tickets
    base_table: {database: WAREHOUSE, schema: HARBOUR, table: TICKETS}
    dimensions:
      - {name: vessel, expr: SHIP, synonyms: [boat]}
    measures:
      - {name: paid, expr: FARE, default_aggregation: sum}
      - {name: fee, expr: fee * 100, default_aggregation: max}
      - {name: margin, expr: fare - 1}
      - {name: doubtful, expr: fee + 1, default_aggregation: sum}
    filters:
      - {name: dear, expr: fare > 15}
    metrics:
      - {name: total, expr: COUNT(*)}
      - {name: dear_share, expr: "SUM(IFF(dear, 1, 0)) / COUNT(*)"}
      - {name: fee_ratio, expr: "SUM(DIV0(fare, fee))"}
      - {name: best, expr: "SUM(GREATEST(fare, fee))"}
      - {name: seats_sold, expr: SUM(ships.seats)}
      - {name: last_fare, expr: SUM(paid), non_additive_dimensions: [{table: tickets, dimension: sailed}]}
  - name: ships
    base_table: {database: WAREHOUSE, schema: HARBOUR, table: SHIPS}
    metrics:
      - {name: total, expr: COUNT(*)}
relationships:
  - name: on_ship
    left_table: tickets
    right_table: ships
    relationship_columns: [{left_column: vessel, right_column: code}]
metrics:
  - {name: tickets_per_ship, expr: tickets.total / ships.total}
verified_queries:
  - question: top fee by vessel
    sql: WITH top AS (SELECT vessel, MAX(fee) AS fee FROM __tickets GROUP BY 1) SELECT * FROM top ORDER BY 1;
  - question: paid in eighths
    sql: SELECT SUM(paid / 8) FROM tickets
  - question: labels
    sql: SELECT CONCAT(vessel, fee) FROM tickets
