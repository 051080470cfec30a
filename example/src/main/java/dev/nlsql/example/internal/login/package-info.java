/** Finding a database to connect to without a URL: psql's flags and variables, a saved connection, or asking. */
@NullMarked
package dev.nlsql.example.internal.login;

import org.jspecify.annotations.NullMarked;
