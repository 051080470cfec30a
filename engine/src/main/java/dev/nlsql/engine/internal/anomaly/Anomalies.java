package dev.nlsql.engine.internal.anomaly;

import com.google.common.primitives.Doubles;
import dev.nlsql.engine.internal.series.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the anomalous periods of a whole series. */
public final class Anomalies {
    public static final int FEWEST = 8;

    private Anomalies() {}

    /** In order of time: single periods, and those of a spell that stands apart as a whole. */
    public static List<Detector.Verdict> in(Series series) {
        Map<Integer, Detector.Verdict> all = new TreeMap<>();
        Stream.concat(Spells.in(series.values(), series.cycles()).stream(), sudden(series).stream())
                .forEachOrdered(odd -> all.put(odd.index(), odd));
        return List.copyOf(all.values());
    }

    /** Those that come as a surprise. The first periods have too little before them, and are judged by those that follow. */
    public static List<Detector.Verdict> sudden(Series series) {
        double[] values = series.values();
        double[] reversed = series.values();
        Doubles.reverse(reversed);
        List<Integer> cycles = series.cycles();
        Detector forwards = having(values, cycles);
        Detector backwards = having(reversed, cycles);
        List<Detector.Verdict> anomalies = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            Optional<Detector.Verdict> ahead = forwards.judge(i);
            if (ahead.isEmpty() || ahead.get().score() >= Detector.THRESHOLD) {
                Optional<Detector.Verdict> behind = backwards.judge(values.length - 1 - i);
                Detector.Verdict verdict = ahead.or(() -> behind).orElse(null);
                if (verdict != null && verdict.score() >= Detector.THRESHOLD) {
                    anomalies.add(new Detector.Verdict(i, verdict.actual(), verdict.expected(), verdict.score()));
                }
            }
        }
        return anomalies;
    }

    private static Detector having(double[] values, List<Integer> cycles) {
        Detector detector = new Detector(values, cycles);
        for (int i = 0; i < values.length; i++) {
            detector.take();
        }
        return detector;
    }
}
