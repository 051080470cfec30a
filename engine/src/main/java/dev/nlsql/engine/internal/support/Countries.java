package dev.nlsql.engine.internal.support;

import com.google.common.collect.ImmutableSetMultimap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The English names and the ISO codes of countries. */
public final class Countries {
    private static final ImmutableSetMultimap<String, String> NAMES = readNames();
    private static final Map<String, String> CODES = NAMES.entries().stream()
            .collect(Collectors.toMap(name -> fold(name.getValue()), Map.Entry::getKey, (first, next) -> next));

    /** The adjectives that start otherwise than any name of their country. */
    private static final Map<String, String> ADJECTIVES = Map.of("british", "GB", "american", "US", "dutch", "NL");

    private Countries() {}

    private static ImmutableSetMultimap<String, String> readNames() {
        ImmutableSetMultimap.Builder<String, String> names = ImmutableSetMultimap.<String, String>builder()
                .putAll("GB", "UK", "Great Britain", "Britain")
                .put("US", "United States of America")
                .put("AE", "UAE");
        for (String code : Locale.getISOCountries()) {
            Locale country = new Locale.Builder().setRegion(code).build();
            names.putAll(code, List.of(code, country.getISO3Country(), country.getDisplayCountry(Locale.ENGLISH)));
        }
        return names.build();
    }

    /** Empty if it names no country. A code that is not in capitals may be a word, such as "no" or "Ben". */
    public static String codeOf(String text) {
        String name = text.replace(".", "").strip();
        return name.length() > 3 || StringUtils.isAllUpperCase(name) || name.matches("(?i)usa?|uk")
                ? CODES.getOrDefault(fold(name), "")
                : "";
    }

    /** Every name and code of the country that a name or an adjective means, or none. */
    public static Set<String> namesOf(String text) {
        return NAMES.get(ADJECTIVES.getOrDefault(fold(text), codeOf(text)));
    }

    private static String fold(String name) {
        return StringUtils.stripAccents(name).toLowerCase(Locale.ROOT).replaceAll("[ _-]+", " ");
    }
}
