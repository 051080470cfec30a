/** What curators see of their colleagues' translations and of replaced SQL, and how they approve or restore it. */
@NullMarked
package dev.nlsql.engine.internal.ask.review;

import org.jspecify.annotations.NullMarked;
