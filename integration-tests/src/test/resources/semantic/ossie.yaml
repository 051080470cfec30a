version: 0.2.0.dev0
semantic_model:
  - name: ferries
    description: Tickets for our ferries.
    ai_context:
      instructions: Fares are in euros.
      examples: ["What did we take in May?"]
    datasets:
      - name: trips
        source: warehouse.harbour.tickets
        primary_key: [id]
        description: One row for each ticket.
        ai_context: {synonyms: [crossings]}
        fields:
          - name: price
            expression: {dialects: [{dialect: ANSI_SQL, expression: fare}]}
            description: What was paid.
          - name: net
            expression: {dialects: [{dialect: ANSI_SQL, expression: price - fee}]}
          - name: sailed
            expression: {dialects: [{dialect: ANSI_SQL, expression: sailed}]}
            dimension: {is_time: true}
          - name: kickback
            expression: {dialects: [{dialect: ANSI_SQL, expression: commission}]}
      - name: ships
        source: warehouse.harbour.ships
      - name: recent
        source: SELECT * FROM tickets WHERE id > 2
    relationships:
      - {name: on_ship, from: trips, to: ships, from_columns: [ship], to_columns: [code]}
    metrics:
      - name: takings
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(trips.price)}]}
        ai_context: {synonyms: [turnover]}
      - name: doubled
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(2 * trips.net)}]}
      - name: per seat
        expression: {dialects: [{dialect: ANSI_SQL, expression: takings / SUM(ships.seats)}]}
      - name: shares
        expression: {dialects: [{dialect: SNOWFLAKE, expression: "SUM(IFF(trips.fee > 0, trips.fee / 4, 0))"}]}
      - name: payout
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(trips.kickback)}]}
      - name: what_is_left
        expression: {dialects: [{dialect: ANSI_SQL, expression: takings - payout}]}
      - name: all_rows
        expression: {dialects: [{dialect: ANSI_SQL, expression: COUNT(*)}]}
      - name: in_cube
        expression: {dialects: [{dialect: MDX, expression: "[Measures].[Fare]"}]}
      - name: of_recent
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(recent.fare)}]}
      - name: unknown_function
        expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(knots(trips.fare))}]}
