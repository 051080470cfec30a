/** Conversations, as the shell and the web page both hold them: what a line leads to, and where it is kept. */
@NullMarked
package dev.nlsql.example.internal.chat;

import org.jspecify.annotations.NullMarked;
