package dev.nlsql.engine.internal.confidence;

import dev.nlsql.catalog.internal.meaning.Notes;
import dev.nlsql.catalog.internal.search.NoteSearch;
import dev.nlsql.catalog.internal.search.Question;
import dev.nlsql.catalog.internal.search.Scored;
import dev.nlsql.engine.internal.question.Brief;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What may account for a part of a query.
 *
 * @param asked what the query has to answer now; an earlier step may have been overruled since
 * @param explanations what people taught that bears on it: memories, terms, metrics, rules and verified queries
 * @param all every step, the SQL that it builds on, and the explanations
 */
record Grounds(String asked, List<String> explanations, String all) {
    static Grounds of(Evidence evidence) {
        Brief brief = evidence.brief();
        Notes notes = evidence.snapshot().fit().notes();
        Question question = Question.of(brief.open());
        List<String> explanations = new ArrayList<>(brief.lessons().memories());
        NoteSearch.terms(question, notes).stream()
                .map(Scored::item)
                .forEach(term -> explanations.add(term.term() + " " + term.synonyms() + " " + term.definition()));
        NoteSearch.metrics(question, notes).stream()
                .map(scored -> scored.item().entry())
                .forEach(metric -> explanations.add(
                        metric.name() + " " + metric.synonyms() + " " + Objects.toString(metric.formula(), "")));
        evidence.query()
                .tables()
                .forEach(table -> explanations.addAll(notes.table(table).rules()));
        explanations.addAll(notes.rules());
        brief.lessons().examples().stream()
                .limit(1)
                .forEach(example -> explanations.add(example.question() + " " + Objects.toString(example.sql(), "")));
        Stream<String> all = Stream.of(
                        Stream.of(brief.open()),
                        brief.previousSql().stream(),
                        explanations.stream(),
                        brief.steps().stream().limit(brief.settled()))
                .flatMap(texts -> texts);
        return new Grounds(brief.open(), explanations, all.collect(Collectors.joining("\n")));
    }
}
