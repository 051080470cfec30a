/** What speaks PostgreSQL's protocol and is not PostgreSQL, such as CockroachDB and YugabyteDB. Redshift builds on it. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.compatible;

import org.jspecify.annotations.NullMarked;
