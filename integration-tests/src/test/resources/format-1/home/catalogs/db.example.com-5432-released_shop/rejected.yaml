format: 1
rejected:
  - question: refunds
    sql: SELECT 0 AS n
    reason: That is a constant.
