package dev.nlsql.example.internal.export;

import dev.nlsql.example.internal.client.Rows;

/** A document being written. Every argument is plain text. */
interface Markup {
    void heading(int level, String text);

    void paragraph(String text);

    void code(String text);

    void table(Rows rows);

    /** Takes a PNG in Base64. */
    void picture(String png, String description);

    String finish(String title);
}
