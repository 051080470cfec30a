package dev.nlsql.engine.internal.ask.question;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The analysis that a question's words call for. The first that matches is taken. */
public enum SuggestedAnalysis {
    REPORT(
            "(write|make|give me|prepare|create) (up )?an? (\\w+ )?report|^report on|investigate|deep dive|bericht über|informe sobre|relatório sobre|rapport sur",
            "报告|レポート",
            ""),
    CAUSES(
            "why|what (caused|drove|explains)|root causes?|warum|wieso|por ?qué|por que|pourquoi|почему",
            "为什么|为何|なぜ",
            "The causes of a change are found later in your rows. If they are asked for, return the period, a few columns that could explain it, and the measure, for that period and the four before it.\n"),
    ANOMALIES(
            "anomal\\w+|outliers?|unusual|abnormal|spikes?|auffällig\\w*|ausreißer|аномал\\w+",
            "异常|異常",
            "Anomalies over time are found later in your rows. If they are asked for, return the whole history: a row for each period, with the period and the measure.\n"),
    FORECAST(
            "forecast|predict|extrapolate|(what|how much|how many)( \\w+){0,3} will|prognose|pronóstico|previsão|prévision|прогноз",
            "预测|予測",
            "A prediction is made later from your rows. If one is asked for, return the whole history instead: a row for each period, with the period and the measure.\n"),
    CHART(
            "plot|chart|graph|visuali[sz]e|histogram|diagramm?|gráfic[oa]|graphique|график",
            "图表|画[出个一]|[饼状线点方]图|グラフ",
            "A chart is drawn later from your rows, so return only its data.\n"),
    SUMMARY("summari[sz]e|summary of|in a sentence|zusammenfass\\w+|resumen|resumo|résume[rz]?", "总结|概括|要約", "");

    private final Pattern pattern;
    private final String advice;

    /** {@code words} is a pattern for whole words, and {@code unspaced} one for scripts without spaces. */
    SuggestedAnalysis(String words, String unspaced, String advice) {
        this.pattern = Pattern.compile("(?iU)\\b(?=\\w)(?:" + words + ")\\b|" + unspaced);
        this.advice = advice;
    }

    public static Optional<SuggestedAnalysis> forQuestion(String question) {
        return Arrays.stream(values())
                .filter(analysis -> analysis.pattern.matcher(question).find())
                .findFirst();
    }

    /** A line that keeps a model from doing in SQL what an analysis will do with the rows, or nothing. */
    public static String promptAdvice(String question) {
        return forQuestion(question).map(analysis -> analysis.advice).orElse("");
    }

    /** The analysis's name, as a result shows it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
