/** Reads the statements out of scripts and query logs, in constant memory. It parses none of them. */
@NullMarked
package dev.nlsql.catalog.internal.importer.sql;

import org.jspecify.annotations.NullMarked;
