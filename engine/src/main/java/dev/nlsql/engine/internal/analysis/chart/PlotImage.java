package dev.nlsql.engine.internal.analysis.chart;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.analysis.chart.Plot.Mark;
import dev.nlsql.engine.internal.analysis.chart.Plot.Scale;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.support.Threads;
import java.awt.AWTError;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.GraphicsEnvironment;
import java.awt.RenderingHints;
import java.awt.font.FontRenderContext;
import java.awt.image.BufferedImage;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategorySeries.CategorySeriesRenderStyle;
import org.knowm.xchart.HorizontalBarChart;
import org.knowm.xchart.PieChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries.XYSeriesRenderStyle;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.PieStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws a plot as a PNG. */
record PlotImage(Plot plot, Font font) {
    private static final int WIDTH = 960;
    private static final int HEIGHT = 540;
    private static final int MAX_LABEL_LENGTH = 36;
    private static final int MAX_SLANTED_LABEL_LENGTH = 16;
    private static final int MAX_MARKERS = 60;

    /** This is Okabe and Ito's palette, which colour-blind readers can tell apart. */
    private static final List<Color> COLOURS = Stream.of(
                    0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0x56B4E9, 0xCC79A7, 0xF0E442, 0x777777)
            .map(Color::new)
            .toList();

    static Optional<byte[]> render(Plot plot, Consumer<String> warn) {
        Stream<String> labels =
                plot.marks().stream().flatMap(mark -> Stream.of(mark.position().toString(), mark.series()));
        String text = Stream.concat(Stream.of(plot.x(), plot.y()), labels)
                .distinct()
                .map(PlotImage::shorten)
                .collect(joining());
        // AWT holds its first caller's context loader forever, so that application could never be unloaded.
        return Threads.withContextClassLoader(
                ClassLoader.getSystemClassLoader(),
                () -> findFont(text, warn).map(font -> new PlotImage(plot.withPeriodsAsCategories(), font).png()));
    }

    /** Servers often have no font, or none for Chinese. Returns empty, with a warning, if text cannot be drawn. */
    private static Optional<Font> findFont(String text, Consumer<String> warn) {
        try {
            Font plain = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
            plain.getStringBounds("0", new FontRenderContext(null, true, true));
            GraphicsEnvironment graphics = GraphicsEnvironment.getLocalGraphicsEnvironment();
            Optional<Font> complete = Stream.concat(
                            Stream.of(plain),
                            Stream.of(graphics)
                                    .flatMap(all -> Stream.of(all.getAvailableFontFamilyNames()))
                                    .map(family -> new Font(family, Font.PLAIN, 14)))
                    .filter(font -> font.canDisplayUpTo(text) < 0)
                    .findFirst();
            if (complete.isEmpty()) {
                warn.accept(
                        "The chart's png lacks characters, since no font on this machine has them all. Install one, such as Noto Sans CJK, or draw the spec.");
            }
            return complete.or(() -> Optional.of(plain));
        } catch (LinkageError | InternalError | AWTError | RuntimeException e) {
            // Which of these is thrown depends on the JDK, and on which part of its font system is missing.
            warn.accept(
                    "The chart has a spec and no png, since Java finds no fonts on this machine. Install fontconfig and a font, and on a server set java.awt.headless=true.");
            return Optional.empty();
        }
    }

    private int height() {
        if (plot.kind() == ChartKind.NUMBER) {
            return HEIGHT / 2;
        } else if (plot.isHorizontal()) {
            int perPosition = Math.max(26, 10 * plot.series().size());
            return Math.max(HEIGHT, 80 + plot.positions().size() * perPosition);
        }
        return plot.scale() == Scale.CATEGORY && plot.isCrowded() ? HEIGHT + 100 : HEIGHT;
    }

    private byte[] png() {
        int height = height();
        BufferedImage image = new BufferedImage(WIDTH, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        if (plot.kind() == ChartKind.NUMBER) {
            paintNumber(canvas, height);
        } else if (plot.kind() == ChartKind.PIE) {
            pieChart().paint(canvas, WIDTH, height);
        } else if (plot.scale() != Scale.CATEGORY) {
            xyChart().paint(canvas, WIDTH, height);
        } else if (plot.isHorizontal()) {
            horizontalBarChart().paint(canvas, WIDTH, height);
        } else {
            categoryChart().paint(canvas, WIDTH, height);
        }
        canvas.dispose();
        return PngEncoder.encode(image);
    }

    private void paintNumber(Graphics2D canvas, int height) {
        canvas.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        canvas.fillRect(0, 0, WIDTH, height);
        paintCentred(canvas, formatNumber(plot.marks().get(0).value()), 72, COLOURS.get(0), height / 2);
        paintCentred(canvas, shorten(plot.y()), 22, Color.DARK_GRAY, height / 2 + 56);
    }

    private void paintCentred(Graphics2D canvas, String text, float size, Color colour, int baseline) {
        canvas.setFont(font.deriveFont(size));
        canvas.setColor(colour);
        canvas.drawString(text, (WIDTH - canvas.getFontMetrics().stringWidth(text)) / 2, baseline);
    }

    private PieChart pieChart() {
        PieChart chart = new PieChart(WIDTH, HEIGHT);
        style(chart.getStyler()).setLegendVisible(true);
        chart.getStyler()
                .setLabelType(PieStyler.LabelType.Percentage)
                .setLabelsFont(font)
                .setClockwiseDirectionType(PieStyler.ClockwiseDirectionType.CLOCKWISE);
        List<String> names = distinctLabels(plot.positions());
        IntStream.range(0, names.size())
                .forEach(i -> chart.addSeries(names.get(i), plot.marks().get(i).value()));
        return chart;
    }

    private XYChart xyChart() {
        XYChart chart = new XYChart(WIDTH, HEIGHT);
        styleAxes(chart.getStyler())
                .setYAxisTickLabelsFormattingFunction(PlotImage::formatNumber)
                .setXAxisTickMarkSpacingHint(120);
        chart.setXAxisTitle(shorten(plot.x()));
        chart.setYAxisTitle(shorten(plot.y()));
        boolean scatter = plot.kind() == ChartKind.SCATTER;
        chart.getStyler()
                .setDefaultSeriesRenderStyle(scatter ? XYSeriesRenderStyle.Scatter : XYSeriesRenderStyle.Line)
                .setMarkerSize(6);
        if (plot.scale() == Scale.TIME) {
            boolean days = plot.positions().stream()
                    .allMatch(time -> ((LocalDateTime) time).toLocalTime().equals(LocalTime.MIDNIGHT));
            chart.getStyler()
                    .setTimezone(TimeZone.getTimeZone(ZoneOffset.UTC))
                    .setDatePattern(days ? "yyyy-MM-dd" : "MM-dd HH:mm");
        } else {
            // Given evenly spaced values and no end of its own, XChart labels so many of them that they touch.
            DoubleSummaryStatistics range =
                    plot.positions().stream().mapToDouble(Double.class::cast).summaryStatistics();
            chart.getStyler().setXAxisMin(range.getMin() - (range.getMax() - range.getMin()) / 997);
        }
        forEachSeries((name, marks) -> chart.addSeries(
                        name, Lists.transform(marks, PlotImage::xValue), Lists.transform(marks, Mark::value))
                .setMarker(scatter || marks.size() <= MAX_MARKERS ? SeriesMarkers.CIRCLE : SeriesMarkers.NONE));
        return chart;
    }

    private static Object xValue(Mark mark) {
        return mark.position() instanceof LocalDateTime time
                ? Date.from(time.toInstant(ZoneOffset.UTC))
                : mark.position();
    }

    private CategoryChart categoryChart() {
        CategoryChart chart = new CategoryChart(WIDTH, HEIGHT);
        styleAxes(chart.getStyler())
                .setYAxisTickLabelsFormattingFunction(PlotImage::formatNumber)
                .setPlotGridVerticalLinesVisible(false)
                .setXAxisTickMarkSpacingHint(1)
                .setMarkerSize(6);
        chart.setXAxisTitle(shorten(plot.x()));
        chart.setYAxisTitle(shorten(plot.y()));
        chart.getStyler()
                .setOverlapped(plot.kind() == ChartKind.LINE)
                .setStacked(plot.kind() == ChartKind.STACKED_BAR)
                .setAvailableSpaceFill(plot.kind() == ChartKind.HISTOGRAM ? 0.98 : 0.8)
                .setDefaultSeriesRenderStyle(
                        plot.kind() == ChartKind.LINE ? CategorySeriesRenderStyle.Line : CategorySeriesRenderStyle.Bar);
        if (plot.isCrowded()) {
            // XChart drops a slanting name that would reach past the picture's edge.
            boolean slants = plot.positions().get(0).toString().length() <= MAX_SLANTED_LABEL_LENGTH;
            var alignment = slants ? AxesChartStyler.TextAlignment.Right : AxesChartStyler.TextAlignment.Centre;
            chart.getStyler().setXAxisLabelRotation(slants ? 45 : 90).setXAxisLabelAlignment(alignment);
        }
        forEachSeries((name, marks) -> chart.addSeries(name, distinctLabels(plot.positions()), values(marks)));
        return chart;
    }

    private HorizontalBarChart horizontalBarChart() {
        HorizontalBarChart chart = new HorizontalBarChart(WIDTH, HEIGHT);
        styleAxes(chart.getStyler())
                .setXAxisTickLabelsFormattingFunction(PlotImage::formatNumber)
                .setPlotGridHorizontalLinesVisible(false)
                .setYAxisTickMarkSpacingHint(1)
                .setXAxisTickMarkSpacingHint(1);
        chart.setXAxisTitle(shorten(plot.y()));
        chart.setYAxisTitle(shorten(plot.x()));
        forEachSeries((name, marks) -> chart.addSeries(name, values(marks), distinctLabels(plot.positions())));
        return chart;
    }

    private void forEachSeries(BiConsumer<String, List<Mark>> add) {
        Iterator<String> names = distinctLabels(plot.series().keySet()).iterator();
        plot.series().values().forEach(marks -> add.accept(names.next(), marks));
    }

    /** Returns a value for each position. A missing value is a gap in a line, and zero for a bar. */
    private List<Double> values(List<Mark> marks) {
        Map<Object, Double> known = marks.stream()
                .filter(mark -> !Double.isNaN(mark.value()))
                .collect(Collectors.toMap(Mark::position, Mark::value));
        return plot.positions().stream()
                .map(position -> known.getOrDefault(position, plot.kind() == ChartKind.LINE ? Double.NaN : 0))
                .toList();
    }

    private AxesChartStyler styleAxes(AxesChartStyler styler) {
        style(styler).setLegendVisible(plot.series().size() > 1);
        return styler.setAxisTitleFont(font)
                .setAxisTickLabelsFont(font.deriveFont(13f))
                .setPlotGridLinesColor(new Color(0xE0E0E0))
                .setPlotTicksMarksVisible(false);
    }

    private Styler style(Styler styler) {
        return styler.setChartBackgroundColor(Color.WHITE)
                .setLegendBorderColor(Color.WHITE)
                .setPlotBorderVisible(false)
                .setChartPadding(16)
                .setLegendFont(font)
                .setSeriesColors(COLOURS.toArray(Color[]::new))
                .setSeriesMarkers(new Marker[] {SeriesMarkers.CIRCLE})
                .setLocale(Locale.ROOT);
    }

    /** XChart needs distinct labels, which shortened ones may not be. */
    private static List<String> distinctLabels(Collection<?> values) {
        Set<String> names = new LinkedHashSet<>();
        for (Object value : values) {
            String name = value.toString().isBlank() ? "(blank)" : shorten(value.toString());
            if (!names.add(name)) {
                names.add(name + " (" + (names.size() + 1) + ")");
            }
        }
        return List.copyOf(names);
    }

    /** Long labels often differ only at their ends, so the middle is cut. */
    private static String shorten(String text) {
        int length = text.codePointCount(0, text.length());
        if (length <= MAX_LABEL_LENGTH) {
            return Quoting.oneLine(text);
        }
        String start = text.substring(0, text.offsetByCodePoints(0, MAX_LABEL_LENGTH - 13));
        return Quoting.oneLine(start + "..." + text.substring(text.offsetByCodePoints(0, length - 10)));
    }

    private static String formatNumber(double number) {
        String pattern = Math.abs(number) < 1 ? "0.########" : "#,##0.##";
        return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(number == 0 ? 0 : number);
    }
}
