/** What a question comes to: checked SQL, how it was come by, how sure it is, and its rows. */
@NullMarked
package dev.nlsql.engine.internal.answer;

import org.jspecify.annotations.NullMarked;
