/** Reads Apache Ossie's and Cortex Analyst's semantic models into one logical model, and writes that as Ossie. */
@NullMarked
package dev.nlsql.catalog.internal.importer.semantic;

import org.jspecify.annotations.NullMarked;
