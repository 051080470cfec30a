/** Answers a question with parameters from the SQL that was written for its first values. */
@NullMarked
package dev.nlsql.engine.internal.ask.template;

import org.jspecify.annotations.NullMarked;
