/** What every command does over JDBC: connecting, writing statements, and reading results into values. */
@NullMarked
package dev.nlsql.example.internal.client;

import org.jspecify.annotations.NullMarked;
