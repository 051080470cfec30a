info:
  name: nlsql for PostgreSQL
  version: "0.1"
  description: Lets a native query be a question, such as ASK 'revenue by city last month'.
dependencies:
  - class: dev.nlsql.driver.NlsqlDriver
    message: Put nlsql-jdbc.jar into the plugins folder too, then restart Metabase.
driver:
  name: nlsql-postgres
  parent: postgres
  # A lazy driver's form comes from this file, and Metabase masks no secret that is declared in YAML.
  lazy-load: false
init:
  - step: load-namespace
    namespace: metabase.driver.nlsql-postgres
  - step: register-jdbc-driver
    class: dev.nlsql.driver.NlsqlDriver
