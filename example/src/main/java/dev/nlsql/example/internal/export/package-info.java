/** Answers as files. Whatever came from a user, a database or a model stays text in each. */
@NullMarked
package dev.nlsql.example.internal.export;

import org.jspecify.annotations.NullMarked;
