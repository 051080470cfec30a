/** The interactive shell, on JLine. */
@NullMarked
package dev.nlsql.example.internal.shell;

import org.jspecify.annotations.NullMarked;
