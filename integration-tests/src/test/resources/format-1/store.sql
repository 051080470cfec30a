BEGIN TRANSACTION;
CREATE TABLE nlsql_catalog_documents (name VARCHAR(500) NOT NULL PRIMARY KEY, content TEXT NOT NULL);
INSERT INTO "nlsql_catalog_documents" VALUES('notes.yaml','rules:
  - A week starts on Monday.
tables:
  sales:
    description: One row for each purchase.
    columns:
      total: In euros.
');
INSERT INTO "nlsql_catalog_documents" VALUES('memory.yaml','format: 1
memory:
  - ''Always give totals in euros: €''
');
INSERT INTO "nlsql_catalog_documents" VALUES('verified.yaml','format: 1
verified:
  - question: sales in {place}
    sql: |-
      SELECT count(*) AS n
      FROM sales WHERE city = {place}
');
INSERT INTO "nlsql_catalog_documents" VALUES('rejected.yaml','format: 1
rejected:
  - question: refunds
    sql: SELECT 0 AS n
    reason: That is a constant.
');
CREATE TABLE nlsql_catalog_format (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "nlsql_catalog_format" VALUES(1);
CREATE TABLE nlsql_translations (owner VARCHAR(100) NOT NULL, question VARCHAR(100) NOT NULL, written BIGINT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (owner, question));
INSERT INTO "nlsql_translations" VALUES('cf66d2d532fc0c77e2b5144063e959da','5b56d0a4cbd7ea69b2527681001c4596',1798581292091,'{
  "format" : 1,
  "steps" : [ "takings" ],
  "query" : {
    "sql" : "SELECT sum(total) AS takings FROM sales",
    "explanation" : "Adds up the totals.",
    "columns" : [ "takings" ],
    "tables" : [ {
      "schema" : "public",
      "name" : "sales"
    } ],
    "confidence" : 0.8,
    "reasons" : [ "The model had to be asked again: call 2.", "No word of the question is in the names and descriptions near its tables." ]
  },
  "asksBack" : null,
  "basis" : {
    "reach" : "5d9a52074efd1601c5c903b064d6131e",
    "notes" : "80d59b6d8d5480ca58cc258e16294395",
    "memory" : "e13d6b5c63c13e82",
    "builtOn" : null,
    "onlyOn" : null
  },
  "use" : {
    "days" : 1,
    "lastDay" : 20816,
    "ran" : true
  }
}');
INSERT INTO "nlsql_translations" VALUES('cf66d2d532fc0c77e2b5144063e959da','c285e0e155c2d3af2d50d0b2efcac543',1798581292295,'{
  "format" : 1,
  "steps" : [ "takings", "by city" ],
  "query" : {
    "sql" : "SELECT city, sum(total) AS takings FROM sales GROUP BY city ORDER BY 2",
    "explanation" : "Shows city and the total of total (as takings) from sales, for each city, sorted by takings.",
    "columns" : [ "city", "takings" ],
    "tables" : [ {
      "schema" : "public",
      "name" : "sales"
    } ],
    "confidence" : 0.8,
    "reasons" : [ "It builds on a less certain step, which the following is about.", "The model had to be asked again: call 2.", "No word of the question is in the names and descriptions near its tables." ]
  },
  "asksBack" : null,
  "basis" : {
    "reach" : "5d9a52074efd1601c5c903b064d6131e",
    "notes" : "80d59b6d8d5480ca58cc258e16294395",
    "memory" : "e13d6b5c63c13e82",
    "builtOn" : "SELECT sum(total) AS takings FROM sales",
    "onlyOn" : null
  },
  "use" : {
    "days" : 1,
    "lastDay" : 20816,
    "ran" : true
  }
}');
COMMIT;
