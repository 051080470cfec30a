package dev.nlsql.engine.internal.analysis;

import static java.sql.JDBCType.DOUBLE;
import static java.sql.JDBCType.INTEGER;
import static java.sql.JDBCType.VARBINARY;
import static java.sql.JDBCType.VARCHAR;

import dev.nlsql.engine.internal.analysis.anomaly.Anomalies;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import java.sql.JDBCType;
import java.util.List;
import java.util.Locale;

/** The analyses that can follow {@code FOR}. */
public enum Analysis {
    SUMMARY,
    CHART,
    FORECAST,
    ANOMALIES,
    CAUSES,
    PYTHON,
    REPORT;

    /** Returns the analysis's columns. {@code periodType} is the type of the query's time column. */
    public List<TypedColumn> columns(JDBCType periodType) {
        TypedColumn period = new TypedColumn("period", periodType);
        TypedColumn png = new TypedColumn("png", VARBINARY);
        return switch (this) {
            case SUMMARY -> List.of(text("summary"));
            case CHART -> List.of(text("kind"), png, text("spec"));
            case FORECAST -> List.of(period, number("forecast"), number("low"), number("high"), text("method"));
            case ANOMALIES -> List.of(period, number("actual"), number("expected"), number("score"), text("direction"));
            case CAUSES -> List.of(text("cause"), number("baseline"), number("actual"), number("share"));
            case PYTHON -> List.of(text("output"), png, text("code"));
            case REPORT -> List.of(new TypedColumn("step", INTEGER), text("finding"), text("sql"), png);
        };
    }

    public boolean hasPeriodColumn() {
        return this == FORECAST || this == ANOMALIES;
    }

    /** Whether it picks a measure and periods, and so tells of them in the explanation. */
    boolean readsSeries() {
        return hasPeriodColumn() || this == CAUSES;
    }

    /** Describes the result that the analysis needs, as a phrase for an error message. */
    String requiredShape() {
        return switch (this) {
            case FORECAST -> series(Forecast.MIN_PERIODS);
            case ANOMALIES -> series(Anomalies.MIN_PERIODS);
            case CAUSES ->
                "(time, dimensions..., value), with one row for each period and segment, over 2 periods or more";
            default -> "a result that is aggregated or filtered to a size that can be read";
        };
    }

    /** Returns the follow-up question that asks for a result of the required shape. */
    String reshapeFollowUp() {
        return this == CAUSES
                ? "Give that measure for each of the latest periods, grouped by the few columns that could explain a change: the period first, then those columns, then the measure."
                : "Give the whole history of that measure, with one row for each period and two columns: the period, then the measure.";
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static String series(int minPeriods) {
        return "(time, value) or (time, groups..., value), with one row for each of " + minPeriods
                + " or more evenly spaced periods";
    }

    private static TypedColumn text(String name) {
        return new TypedColumn(name, VARCHAR);
    }

    private static TypedColumn number(String name) {
        return new TypedColumn(name, DOUBLE);
    }
}
