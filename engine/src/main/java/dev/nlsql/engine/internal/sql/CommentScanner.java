package dev.nlsql.engine.internal.sql;

import org.apache.commons.lang3.Strings;

/** Skips comments, and rejects any that the warehouse's versions or drivers may read in different ways. */
record CommentScanner(TextCursor text, Grammar grammar) {

    /** Skips the next comment, and returns whether there was one. */
    boolean skip() {
        if (text.startsWith("/*")) {
            skipBlockComment();
        } else if (grammar.lineComments().stream().anyMatch(text::startsWith)) {
            // The server reads two minus signs here, and its drivers a comment.
            if (grammar.has(Trait.SPACE_AFTER_DASHES) && text.startsWith("--") && text.peek(2) > ' ') {
                throw text.malformed("put a space after -- to start a comment, or between two minus signs");
            }
            skipLineComment();
        } else {
            return false;
        }
        if (grammar.has(Trait.LANGUAGE_COMMENTS)
                && Strings.CI.contains(text.span().text(), "legacysql")) {
            throw text.refusal("The comment", "it may have the query read as another language");
        }
        return true;
    }

    private void skipLineComment() {
        while (!text.atEnd() && text.peek(0) != '\n' && text.peek(0) != '\r') {
            if (grammar.has(Trait.AMBIGUOUS_LINE_ENDS) && "\u000B\f\u0085\u2028\u2029".indexOf(text.peek(0)) >= 0) {
                throw text.malformed(Characters.describe(text.peek(0)) + " may or may not end this comment; remove it");
            }
            text.offset++;
        }
        boolean goesOn = text.offset + 1 < text.sql.length() && text.peek(1) != '\n';
        if (text.peek(0) == '\r' && goesOn && !grammar.has(Trait.RETURN_ENDS_COMMENT)) {
            throw text.malformed("a carriage return may or may not end this comment; end it with a line feed");
        }

        boolean escaped = text.peek(-1) == '\\' && text.peek(0) == '\n';
        if (escaped && grammar.has(Trait.CONTINUED_COMMENTS)) {
            throw text.malformed("a backslash may or may not continue this comment on the next line; remove it");
        }
    }

    private void skipBlockComment() {
        if (grammar.has(Trait.EXECUTABLE_COMMENTS)
                && (text.startsWith("/*!") || text.startsWith("/*M!") || text.startsWith("/*+"))) {
            throw text.refusal("The executable comment or hint", "write plain SQL");
        }
        boolean nests = grammar.has(Trait.NESTED_COMMENTS);
        if (!nests && text.startsWith("/*/")) {
            throw text.malformed("put a space after the /* that starts a comment");
        }
        int depth = 0;
        do {
            if (text.atEnd()) {
                throw text.unclosed("comment");
            }
            // A hint inside a comment opens no further level where hints are tokens.
            if (depth > 0 && grammar.has(Trait.EXECUTABLE_COMMENTS) && text.startsWith("/*+")) {
                throw text.malformed("a comment cannot hold another; remove the inner /*");
            }
            int step = text.startsWith("/*") ? 1 : text.startsWith("*/") ? -1 : 0;
            depth += step;
            if (depth > 1 && !nests) {
                throw text.malformed("a comment cannot hold another; remove the inner /*");
            }
            text.offset += step == 0 ? 1 : 2;
        } while (depth > 0);
    }
}
