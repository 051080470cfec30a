package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What one piece of code on the server reads of the session, not counting what it calls.
 *
 * @param settings by name, in lower case
 * @param references what it calls or reads, as {@code definitions.sql} takes them
 * @param unnamedSetting whether it reads a setting whose name it computes
 * @param opaque whether it may read anything else, as SQL that it builds could
 */
record SessionDependencies(Set<String> settings, Set<String> references, boolean unnamedSetting, boolean opaque) {
    /** The setting that holds {@code session_user}. */
    static final String LOGIN = "session_authorization";

    /** The setting that stands for {@code current_user}, and for all that follows from it. */
    static final String ROLE = "role";

    /** The ids of {@code current_setting} are the same in every release. A text's bytes follow its length's four. */
    private static final Pattern SETTING_IN_TREE = Pattern.compile(":funcid (?:2077|3294) [^{]*+"
            + "(?:\\{CONST :consttype 25 [^}\\[]*+\\[(?: -?\\d++){4}((?: -?\\d++)*+) ])?");

    private static final Pattern REFERENCE_IN_TREE = Pattern.compile(":(funcid|opfuncid|relid) (\\d+)");
    private static final String LOGIN_IN_TREE = "{SQLVALUEFUNCTION :op 12 ";
    private static final Pattern ROLE_IN_TREE = Pattern.compile("\\{SQLVALUEFUNCTION :op (?:9|10|11) ");

    /** A comment, a string, or a name as group 1 or, in quotes, 2. */
    private static final Pattern TOKEN =
            Pattern.compile("--[^\\n]*+|/\\*(?s:.*?)\\*/|(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\(?s:.))*+'|'[^']*+'"
                    + "|([\\p{L}_][\\p{L}\\d_$]*+)|\"([^\"\\n]++)\"|(\\$\\w*+\\$)(?s:.*?)\\3");

    private static final Pattern CALL = Pattern.compile("\\s*+\\(");

    private static final Pattern CONSTANT_ARGUMENT =
            Pattern.compile("(?i)\\s*+\\(\\s*+'([^']++)'\\s*+(?:::\\s*+\\w++\\s*+)?[,)]");

    /** Reads a {@code pg_node_tree}. */
    static SessionDependencies ofTree(String tree) {
        Set<String> settings = new HashSet<>();
        boolean unnamed = false;
        for (Matcher call = SETTING_IN_TREE.matcher(tree); call.find(); ) {
            String name = call.group(1) == null ? "" : ascii(call.group(1));
            if (name.isEmpty()) {
                unnamed = true;
            } else {
                settings.add(name.toLowerCase(Locale.ROOT));
            }
        }
        if (tree.contains(LOGIN_IN_TREE)) {
            settings.add(LOGIN);
        }
        if (ROLE_IN_TREE.matcher(tree).find()) {
            settings.add(ROLE);
        }
        Set<String> references = REFERENCE_IN_TREE
                .matcher(tree)
                .results()
                .map(found -> (found.group(1).equals("relid") ? "r" : "f") + found.group(2))
                .collect(Collectors.toSet());
        return new SessionDependencies(settings, references, unnamed, false);
    }

    /** Returns an empty string unless all the bytes are ASCII, since the server's encoding is not known here. */
    private static String ascii(String bytes) {
        int[] codes = Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(bytes)
                .mapToInt(Integer::parseInt)
                .toArray();
        return IntStream.of(codes).allMatch(code -> code >= ' ' && code <= '~')
                ? new String(codes, 0, codes.length)
                : "";
    }

    /** Reads a function's body in SQL or PL/pgSQL. Any name in it that is not called may be a view's. */
    static SessionDependencies ofSource(String source) {
        Set<String> settings = new HashSet<>();
        Set<String> references = new HashSet<>();
        boolean unnamed = false;
        boolean opaque = false;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            String name = Objects.toString(token.group(1) == null ? token.group(2) : token.group(1), "")
                    .toLowerCase(Locale.ROOT);
            switch (name) {
                case "" -> {}
                case "current_setting" -> {
                    Matcher argument = CONSTANT_ARGUMENT.matcher(source).region(token.end(), source.length());
                    if (argument.lookingAt()) {
                        settings.add(argument.group(1).toLowerCase(Locale.ROOT));
                    } else {
                        unnamed = true;
                    }
                }
                case "session_user" -> settings.add(LOGIN);
                case "current_user", "current_role", "user" -> settings.add(ROLE);
                case "execute", "show", "pg_temp" -> opaque = true;
                default -> {
                    Matcher call = CALL.matcher(source).region(token.end(), source.length());
                    references.add((call.lookingAt() ? "c" : "n") + name);
                }
            }
        }
        return new SessionDependencies(settings, references, unnamed, opaque);
    }

    static SessionDependencies of(boolean opaque) {
        return new SessionDependencies(Set.of(), Set.of(), false, opaque);
    }

    /** Whether it may give two logins different results, though their settings are the same. */
    boolean mayDependOnLogin() {
        return opaque || unnamedSetting || settings.contains(ROLE) || settings.contains(LOGIN);
    }

    SessionDependencies merge(SessionDependencies other) {
        return new SessionDependencies(
                Sets.union(settings, other.settings).immutableCopy(),
                Sets.union(references, other.references).immutableCopy(),
                unnamedSetting || other.unnamedSetting,
                opaque || other.opaque);
    }
}
