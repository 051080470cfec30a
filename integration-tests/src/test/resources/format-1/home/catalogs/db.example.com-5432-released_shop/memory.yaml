format: 1
memory:
  - 'Always give totals in euros: €'
