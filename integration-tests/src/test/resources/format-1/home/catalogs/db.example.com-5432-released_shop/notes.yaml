rules:
  - A week starts on Monday.
tables:
  sales:
    description: One row for each purchase.
    columns:
      total: In euros.
