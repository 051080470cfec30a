package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a GBNF grammar with no recursion as a regular expression. Unlike llama.cpp, it fails on one that is invalid. */
public final class GrammarPattern {
    private static final Pattern RULE = Pattern.compile("([a-z]+) ::= (.+)");
    private static final Pattern ELEMENT = Pattern.compile(
            "\\G *(?:\"(?<text>(?:[ !#-\\[\\]-~]|\\\\U\\p{XDigit}{8})++)\"|(?<rule>[a-z]+)|(?<same>\\[[^]]+]|[()|?]|\\{\\d+,\\d+}))");
    private static final Pattern ESCAPE = Pattern.compile("\\\\U(\\p{XDigit}{8})");

    private GrammarPattern() {}

    public static Pattern compile(String grammar) {
        Map<String, String> rules = new HashMap<>();
        for (String line : grammar.lines().toList()) {
            Matcher rule = RULE.matcher(line);
            assertThat(rule.matches()).as(line).isTrue();
            StringBuilder regex = new StringBuilder();
            int end = 0;
            for (Matcher element = ELEMENT.matcher(rule.group(2)); element.find(); end = element.end()) {
                regex.append(toRegex(element, rules));
            }
            assertThat(rule.group(2).substring(end)).as(line).isEmpty();
            rules.put(rule.group(1), regex.toString());
        }
        return Pattern.compile(rules.get("root"));
    }

    /** Random texts that the grammar admits. */
    static Supplier<String> sampler(String grammar, Random random) {
        Map<String, List<MatchResult>> rules = new HashMap<>();
        grammar.lines()
                .map(line -> line.split(" ::= ", 2))
                .forEach(rule ->
                        rules.put(rule[0], ELEMENT.matcher(rule[1]).results().toList()));
        return () -> sample(new ArrayDeque<>(rules.get("root")), rules, random);
    }

    private static String sample(Deque<MatchResult> elements, Map<String, List<MatchResult>> rules, Random random) {
        List<List<Supplier<String>>> choices = new ArrayList<>(List.of(new ArrayList<>()));
        while (!elements.isEmpty()) {
            MatchResult element = elements.remove();
            String symbol = element.group().strip();
            List<Supplier<String>> parts = choices.get(choices.size() - 1);
            if (symbol.equals(")")) {
                break;
            } else if (symbol.equals("|")) {
                choices.add(new ArrayList<>());
            } else if (symbol.equals("(")) {
                String group = sample(elements, rules, random);
                parts.add(() -> group);
            } else if (symbol.equals("?") || symbol.startsWith("{0")) {
                parts.set(parts.size() - 1, random.nextBoolean() ? parts.get(parts.size() - 1) : () -> "");
            } else if (symbol.startsWith("[")) {
                parts.add(() -> Stream.of("1", "a", "'", ";")
                        .filter(one -> one.matches(symbol))
                        .findFirst()
                        .orElseThrow());
            } else if (!symbol.startsWith("{")) {
                parts.add(() -> rules.containsKey(symbol)
                        ? sample(new ArrayDeque<>(rules.get(symbol)), rules, random)
                        : unescape(element.group(1)));
            }
        }
        return choices.get(random.nextInt(choices.size())).stream()
                .map(Supplier::get)
                .collect(joining());
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private static String toRegex(Matcher element, Map<String, String> rules) {
        if (element.group("rule") != null) {
            assertThat(rules).containsKey(element.group("rule"));
            return "(?:" + rules.get(element.group("rule")) + ")";
        } else if (element.group("text") != null) {
            return "(?:" + Pattern.quote(unescape(element.group("text"))) + ")";
        }
        return element.group("same");
    }
}
