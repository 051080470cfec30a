package dev.nlsql.driver.internal.connect;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL with our options cut out. Every other character stays as it was, since re-encoding corrupts values.
 *
 * <p>Vendors write parameters as {@code ?a=1&b=2}, percent-encoded, or as {@code ;a=1;b=2}, not encoded. What stands
 * before our first option tells which, since a path, a password or a value may hold the other kind's characters.
 */
public record SplitUrl(String vendorUrl, Map<String, String> options) {
    private static final Pattern FIRST = Pattern.compile("([?&;])\\s*nlsql\\.", Pattern.CASE_INSENSITIVE);
    private static final Pattern OPTION = Pattern.compile("([\\w.-]+)(=?)(.*)", Pattern.DOTALL);
    private static final Pattern STRAY = Pattern.compile("[?&;:,(/]\\s*(nlsql\\.[\\w.]+)=", Pattern.CASE_INSENSITIVE);
    private static final Pattern PARAMETER = Pattern.compile("[&;]\\s*[\\w.]+=");

    public static SplitUrl of(String url) throws NlsqlException {
        Matcher first = FIRST.matcher(url);
        boolean encoded = !first.find() || !first.group(1).equals(";");
        int opener = url.indexOf(encoded ? '?' : ';');
        if (opener < 0) {
            refuseStrayOption(url);
            return new SplitUrl(url, Map.of());
        }
        String separator = encoded ? "&" : ";";
        String base = url.substring(0, opener);
        refuseStrayOption(base);

        List<String> kept = new ArrayList<>();
        Map<String, String> options = new LinkedHashMap<>();
        for (String parameter : url.substring(opener + 1).split(separator, -1)) {
            refuseStrayOption(parameter);
            Matcher option = OPTION.matcher(parameter.stripLeading());
            if (option.matches() && Option.isOurs(option.group(1))) {
                // In a URL that mixes the two kinds, the value would swallow a parameter such as ssl=true.
                if ((encoded || base.contains("?"))
                        && PARAMETER.matcher(option.group(3)).find()) {
                    throw wrongSeparator("A parameter after " + option.group(1));
                }
                options.put(option.group(1), value(option, encoded));
            } else {
                kept.add(parameter);
            }
        }
        return new SplitUrl(kept.isEmpty() ? base : base + url.charAt(opener) + String.join(separator, kept), options);
    }

    /** Left inside another value, an option would be ignored, and a key would reach the vendor's error messages. */
    private static void refuseStrayOption(String part) throws NlsqlException {
        Matcher stray = STRAY.matcher(part);
        if (stray.find()) {
            throw wrongSeparator(stray.group(1));
        }
    }

    private static NlsqlException wrongSeparator(String what) {
        return ErrorCode.INVALID_OPTION.error(
                what + " follows the wrong separator in the URL; write its parameters as "
                        + "?a=1&b=2, or as ;a=1;b=2 where the vendor's driver does, or give the option as a connection property.");
    }

    /** The messages leave the value out, as it may be a secret. */
    private static String value(Matcher option, boolean encoded) throws NlsqlException {
        String key = option.group(1);
        if (option.group(2).isEmpty()) {
            throw ErrorCode.INVALID_OPTION.error(key + " has no value in the URL; write " + key + "=VALUE.");
        }
        try {
            return encoded ? URLDecoder.decode(option.group(3), StandardCharsets.UTF_8) : option.group(3);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_OPTION.error(
                    key + " has a stray % in the URL; write it as %25, or give the option as a connection property.");
        }
    }

    /** Keeps passwords out of logs. */
    @Override
    public String toString() {
        return "SplitUrl" + options.keySet();
    }
}
