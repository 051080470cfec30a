package dev.nlsql.engine.internal.chart;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Outcome;
import dev.nlsql.engine.internal.analysis.Subject;
import dev.nlsql.engine.internal.narrate.Consultant;
import dev.nlsql.engine.internal.prompt.Quoting;
import dev.nlsql.engine.internal.series.Roles;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a result's chart as the row of {@code FOR CHART}. */
public final class Chart {
    private Chart() {}

    /** With a {@code chooser}, a model picks among the kinds that fit, unless the question names one. */
    public static List<@Nullable Object> of(Subject subject, @Nullable Consultant chooser, Consumer<String> warn)
            throws NlsqlException {
        Roles roles = Roles.of(subject.grid());
        Optional<Kind> named = Kind.namedIn(subject.steps());
        Kind kind = named.filter(one -> one.fits(roles)).orElseGet(() -> Kind.byRules(roles));
        if (kind != Kind.NONE && named.isPresent() && named.get() != kind) {
            warn.accept("The result does not make a " + named.get().label() + " chart, so another kind was drawn.");
        } else if (kind != Kind.NONE && named.isEmpty() && chooser != null) {
            kind = chosen(subject, roles, chooser, warn).orElse(kind);
        }
        Plot plot = kind == Kind.NONE ? null : new Plotter(kind, roles, warn).plot();
        if (plot == null || plot.marks().stream().noneMatch(mark -> Double.isFinite(mark.value()))) {
            warn.accept("There is nothing to draw: a chart needs rows, and a column of numbers that are not all NULL.");
            return Outcome.row(Kind.NONE.label(), null, null);
        }
        return Outcome.row(plot.kind().label(), Picture.of(plot, warn).orElse(null), Spec.of(plot));
    }

    /** The model is told the columns' names and the number of rows, and no value. */
    private static Optional<Kind> chosen(Subject subject, Roles roles, Consultant chooser, Consumer<String> warn)
            throws NlsqlException {
        List<Kind> fitting =
                Stream.of(Kind.values()).filter(kind -> kind.fits(roles)).toList();
        String reply = chooser.ask(
                "Asking the model for a kind of chart",
                fitting.stream()
                        .map(Kind::label)
                        .collect(joining(
                                ", ",
                                "You choose the chart that answers a question best. Reply with only one of: ",
                                ".")),
                "Columns: %s\nRows: %d\nQuestion: %s"
                        .formatted(
                                Quoting.line(String.join(", ", roles.grid().labels()), 1_000),
                                roles.grid().rows().size(),
                                Quoting.line(subject.topic(), 1_000)));
        Optional<Kind> chosen = fitting.stream()
                .filter(kind -> reply.toLowerCase(Locale.ROOT).contains(kind.label()))
                .findFirst();
        if (chosen.isEmpty()) {
            warn.accept("The model named no kind of chart that fits, so the rules chose.");
        }
        return chosen;
    }
}
