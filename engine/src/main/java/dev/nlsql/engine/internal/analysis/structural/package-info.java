/** A structural model of short series, from which both their forecasts and their anomalies come. */
@NullMarked
package dev.nlsql.engine.internal.analysis.structural;

import org.jspecify.annotations.NullMarked;
