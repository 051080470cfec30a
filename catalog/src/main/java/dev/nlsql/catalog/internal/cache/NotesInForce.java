package dev.nlsql.catalog.internal.cache;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What people had written when a translation was made, which is stored so that a later change can be told. The names of
 * the components are the stored format.
 */
public record NotesInForce(List<Note> notes) {
    public NotesInForce {
        notes = List.copyOf(notes);
    }

    /** What a note is about decides when a change to it matters. */
    public enum Subject {
        INTRODUCTION,
        COLUMN,
        METRIC,
        MEMORY,
        OTHER
    }

    /**
     * One text.
     *
     * @param about how people are told what it belongs to
     * @param names the name of its column or metric, and any other names of that
     */
    public record Note(Subject subject, String about, List<String> names, String text) {
        public Note {
            Stream.of(subject, about, text).forEach(Objects::requireNonNull);
            names = List.copyOf(names);
        }
    }
}
