package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses a type, and gives it the name that the warehouse has for it: {@code double precision} is {@code float8}. */
final class TypeParser {
    private static final Set<String> CONTAINERS = Keywords.words("array map row struct");
    private static final Set<String> LATER_WORDS = Keywords.words("precision varying character char");
    private static final Set<String> INTERVAL_FIELDS = Keywords.words("year month day hour minute second");
    private static final Pattern MORE_INTERVAL_FIELDS =
            Pattern.compile("((year|quarter|month|week|day|hour|minute|(milli|micro)?second)[s_]?){1,2}");
    private static final Map<String, String> SPELLINGS = Map.ofEntries(
            Map.entry("smallint", "int2"),
            Map.entry("int", "int4"),
            Map.entry("integer", "int4"),
            Map.entry("bigint", "int8"),
            Map.entry("real", "float4"),
            Map.entry("float", "float8"),
            Map.entry("dec", "numeric"),
            Map.entry("decimal", "numeric"),
            Map.entry("boolean", "bool"),
            Map.entry("char", "bpchar"),
            Map.entry("nchar", "bpchar"),
            Map.entry("character", "bpchar"));

    private TypeParser() {}

    /** Whether a type comes next with a string after it, as in {@code timestamp with time zone '...'}. */
    static boolean atTypedLiteral(TokenCursor tokens) {
        int ahead = 1;
        while (tokens.peek(ahead).is(".")
                || (tokens.peek(ahead).kind() == Kind.WORD
                        && LATER_WORDS.contains(tokens.peek(ahead).value()))) {
            ahead += tokens.peek(ahead).is(".") ? 2 : 1;
        }
        ahead = tokens.distancePastGroup(ahead);
        if (tokens.peek(ahead + 1).is("time") && tokens.peek(ahead + 2).is("zone")) {
            ahead += tokens.peek(ahead).is("with") || tokens.peek(ahead).is("without") ? 3 : 0;
        }
        return tokens.peek(ahead).kind() == Kind.STRING;
    }

    /** Builds a cast to each of the {@link #types} in turn, so that the guard sees them all. */
    static Expr cast(Expr value, List<Name> types, Span span) {
        Expr cast = value;
        for (Name type : types) {
            cast = new Expr.Cast(cast, type, span);
        }
        return cast;
    }

    /** Parses a type, and returns the types that it is made of, followed by its own name. */
    static List<Name> types(TokenCursor tokens) {
        List<Name> types = new ArrayList<>();
        Span start = tokens.peek().span();
        Name name = tokens.peek().kind() == Kind.WORD && !tokens.peek(1).is(".")
                ? Name.of(unqualified(tokens), tokens.since(start))
                : tokens.name();
        if (tokens.has(Trait.DOTTED_FIELDS) && CONTAINERS.contains(name.last()) && tokens.at("(")) {
            boolean named = !name.last().equals("array") && !name.last().equals("map");
            tokens.nested(() -> tokens.parenthesised(() -> tokens.list(() -> member(tokens, named))))
                    .forEach(types::addAll);
        } else if (tokens.has(Trait.ANGLED_TYPES) && CONTAINERS.contains(name.last()) && tokens.accept("<")) {
            types.addAll(angledMembers(tokens));
        } else {
            modifiers(tokens);
        }
        if (tokens.has(Trait.CHARACTER_SETS) && (tokens.accept("character", "set") || tokens.accept("charset"))) {
            tokens.label();
        }
        tokens.accept("array");
        while (!tokens.has(Trait.ANGLED_TYPES) && tokens.accept("[")) {
            if (tokens.peek().kind() == Kind.NUMBER) {
                tokens.next();
            }
            tokens.expect("]");
        }
        types.add(name);
        return types;
    }

    /** Reads on to the bracket that closes the first. Two of them are one token, so this counts and does not recurse. */
    private static List<Name> angledMembers(TokenCursor tokens) {
        List<Name> types = new ArrayList<>();
        for (int depth = 1; depth > 0; ) {
            if (tokens.peek().value().matches(">+")) {
                depth -= tokens.next().value().length();
            } else if (tokens.accept("<")) {
                depth++;
            } else if (!tokens.accept(",")) {
                if (tokens.peek(1).isName() || tokens.peek(1).is(":")) {
                    tokens.label();
                    tokens.accept(":");
                }
                Span start = tokens.peek().span();
                types.add(Name.of(unqualified(tokens), start));
                modifiers(tokens);
            }
        }
        return types;
    }

    private static List<Name> member(TokenCursor tokens, boolean named) {
        if (named && tokens.peek(1).isName()) {
            tokens.label();
        }
        return types(tokens);
    }

    private static String unqualified(TokenCursor tokens) {
        if (tokens.accept("double", "precision")) {
            return "float8";
        }
        if (tokens.accept("bit", "varying")) {
            return "varbit";
        }
        tokens.accept("national");
        String word = tokens.label();
        String name = SPELLINGS.getOrDefault(word, word);
        if (name.equals("interval")) {
            intervalFields(tokens);
        } else if (name.endsWith("signed")) {
            tokens.acceptAny("integer", "int");
        } else if (name.equals("time") || name.equals("timestamp")) {
            modifiers(tokens);
            tokens.accept("without", "time", "zone");
            return tokens.accept("with", "time", "zone") ? name + "tz" : name;
        }
        return name.equals("bpchar") && tokens.accept("varying") ? "varchar" : name;
    }

    /** Skips an interval's fields, as in {@code DAY TO SECOND(3)}, and returns whether there were any. */
    static boolean intervalFields(TokenCursor tokens) {
        boolean any = atIntervalField(tokens);
        for (boolean more = any; more; more = tokens.accept("to") && atIntervalField(tokens)) {
            tokens.next();
            modifiers(tokens);
        }
        return any;
    }

    private static boolean atIntervalField(TokenCursor tokens) {
        return tokens.has(Trait.STANDARD_INTERVAL_UNITS)
                ? tokens.atAny(INTERVAL_FIELDS)
                : tokens.peek().kind() == Kind.WORD
                        && MORE_INTERVAL_FIELDS.matcher(tokens.peek().value()).matches();
    }

    /** The warehouse takes only constants and bare words here, and evaluates neither. */
    static void modifiers(TokenCursor tokens) {
        if (tokens.accept("(")) {
            do {
                tokens.accept("-");
                if (tokens.peek().kind() != Kind.NUMBER && !tokens.atIdentifier()) {
                    throw tokens.unexpected("a number");
                }
                tokens.next();
            } while (tokens.accept(","));
            tokens.expect(")");
        }
    }
}
