/** What is asked: the steps, what came of the earlier ones, and what people taught that bears on them. */
@NullMarked
package dev.nlsql.engine.internal.question;

import org.jspecify.annotations.NullMarked;
