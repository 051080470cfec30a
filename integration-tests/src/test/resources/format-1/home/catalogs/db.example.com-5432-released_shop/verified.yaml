format: 1
verified:
  - question: sales in {place}
    sql: |-
      SELECT count(*) AS n
      FROM sales WHERE city = {place}
