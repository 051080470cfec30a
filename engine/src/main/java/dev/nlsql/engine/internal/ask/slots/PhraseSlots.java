package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.ask.slots.TimeValue.Days;
import dev.nlsql.engine.internal.ask.slots.TimeValue.Moment;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.support.dates.DateRange;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the parameters in the phrase of a {@code DURING}, which may be the whole period, its ends, or a number in it. */
record PhraseSlots(SlotEvidence evidence, SqlConstant constant) {
    private static final Set<String> LINKS =
            Keywords.words("the in on of for from to between and since until through up before after or last past");
    private static final Pattern WORD = Pattern.compile("\\p{L}+|\\d+");

    /** Where one parameter's value stands in the phrase, and what time it is by itself, if any. */
    private record Place(int parameter, Span span, @Nullable TimeValue time) {}

    Optional<InferredSlot> find() {
        String phrase = constant.text();
        Span whole = new Span(phrase, 0, phrase.length());
        Optional<TimeValue> meant = TimeValue.parse(phrase, evidence.periods);
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < evidence.question.values().size(); i++) {
            String value =
                    evidence.items(i).size() == 1 ? evidence.items(i).get(0).strip() : "";
            if (value.isEmpty() || evidence.isInFixedWords(value)) {
                continue;
            }
            TimeValue time = TimeValue.parse(value, evidence.periods).orElse(null);
            List<MatchResult> found = SlotEvidence.find(value, phrase);
            for (MatchResult match : found) {
                places.add(new Place(i, new Span(phrase, match.start(), match.end()), time));
            }
            if (found.isEmpty()
                    && time != null
                    && meant.equals(Optional.of(time))
                    && !evidence.isInFixedWords(phrase)) {
                places.add(new Place(i, whole, time));
            }
        }
        places.sort(Comparator.comparingInt(place -> place.span.start()));
        List<Integer> parameters = places.stream().map(Place::parameter).toList();
        boolean apart = IntStream.range(1, places.size())
                .allMatch(
                        i -> places.get(i - 1).span.end() <= places.get(i).span.start());
        if (places.isEmpty()
                || !apart
                || Set.copyOf(parameters).size() < places.size()
                || !isRestAsked(places, whole)) {
            return Optional.empty();
        }
        boolean isRange = places.size() == 2
                && places.get(0).time instanceof Days from
                && places.get(1).time instanceof Days to
                && evidence.periods
                        .parse(places.get(0).span.text() + " "
                                + places.get(1).span.text())
                        .isEmpty()
                && meant.equals(Optional.of(
                        new Days(new DateRange(from.range().start(), to.range().end()))));
        return Optional.of(new InferredSlot(
                constant,
                parameters,
                Kind.TIME,
                false,
                values -> isRange ? writeRange(places, values) : write(places, values)));
    }

    /** Any other word of the phrase that the question lacks may have been worked out from a value. */
    private boolean isRestAsked(List<Place> places, Span whole) {
        String rest = Edit.apply(whole, places.stream().map(place -> new Edit(place.span, " ")));
        return WORD.matcher(rest.toLowerCase(Locale.ROOT))
                .results()
                .allMatch(word -> LINKS.contains(word.group()) || evidence.isInFixedWords(word.group()));
    }

    private Optional<Replacement> write(List<Place> places, List<ParameterValue> values) {
        List<String> items = values.get(places.get(0).parameter).items();
        if (places.size() == 1 && items.isEmpty()) {
            return Optional.of(Replacement.all(constant));
        }
        List<String> phrases = new ArrayList<>();
        for (String item : places.size() == 1 ? items : List.of("")) {
            Optional<String> phrase = fill(
                    places,
                    place -> places.size() == 1
                            ? item
                            : values.get(place.parameter).text());
            if (phrase.isEmpty()) {
                return Optional.empty();
            }
            phrases.add(phrase.get());
        }
        return Optional.of(Replacement.of(constant, phrases));
    }

    /** Either end may be open. A range that ends before it starts has no rows, as in SQL. */
    private Optional<Replacement> writeRange(List<Place> places, List<ParameterValue> values) {
        ParameterValue from = values.get(places.get(0).parameter);
        ParameterValue to = values.get(places.get(1).parameter);
        String last = TimeValue.parseMoment(to.text())
                .filter(Moment::endsDay)
                .map(end -> end.time().toLocalDate().toString())
                .orElse(to.text());
        if (from.isAll() && to.isAll()) {
            return Optional.of(Replacement.all(constant));
        }
        Optional<String> phrase = from.isAll() || to.isAll()
                ? toLiteral(from.isAll() ? "until " + asDay(last) : "since " + asDay(from.text()))
                : fill(places, place -> place.equals(places.get(0)) ? from.text() : last);
        return phrase.map(List::of)
                .or(() -> Optional.of(List.<String>of()).filter(none -> isBackwards(from.text(), last)))
                .map(phrases -> Replacement.of(constant, phrases));
    }

    private boolean isBackwards(String from, String to) {
        return TimeValue.parse(from, evidence.periods).orElse(null) instanceof Days first
                && TimeValue.parse(to, evidence.periods).orElse(null) instanceof Days last
                && first.range().start() != null
                && last.range().end() != null
                && !first.range().start().isBefore(last.range().end());
    }

    /** A number that is no period by itself, as in "the last 30 days", is replaced only by another. */
    private Optional<String> fill(List<Place> places, Function<Place, String> value) {
        if (places.stream()
                .anyMatch(place -> place.time == null
                        && StringUtils.isNumeric(place.span.text()) != StringUtils.isNumeric(value.apply(place)))) {
            return Optional.empty();
        }
        Span whole = new Span(constant.text(), 0, constant.text().length());
        return toLiteral(Edit.apply(
                whole, places.stream().map(place -> new Edit(place.span, asDay(value.apply(place))))));
    }

    private static String asDay(String value) {
        return TimeValue.parseMoment(value)
                .filter(moment -> moment.time().toLocalTime().equals(LocalTime.MIDNIGHT))
                .map(moment -> moment.time().toLocalDate().toString())
                .orElse(value);
    }

    private Optional<String> toLiteral(String phrase) {
        return evidence.periods.parse(phrase).map(period -> evidence.language.literal(period.text()));
    }
}
