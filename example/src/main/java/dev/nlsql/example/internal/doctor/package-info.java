/** Checks a setup through JDBC alone, and says what to fix. It writes nothing to the database and keeps nothing. */
@NullMarked
package dev.nlsql.example.internal.doctor;

import org.jspecify.annotations.NullMarked;
