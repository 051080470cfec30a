/** What may follow {@code FOR}: the analyses, the columns that each gives, and which one a question calls for. */
@NullMarked
package dev.nlsql.engine.internal.analysis;

import org.jspecify.annotations.NullMarked;
