/** The web page and its HTTP API, on Javalin. The page's own files are this package's resources. */
@NullMarked
package dev.nlsql.example.internal.web;

import org.jspecify.annotations.NullMarked;
