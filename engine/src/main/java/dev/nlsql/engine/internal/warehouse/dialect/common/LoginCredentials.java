package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Swaps a login's credentials, wherever drivers are known to take them. */
public final class LoginCredentials {
    private static final String KEY =
            "(?i:user(name)?\\d?|uid|password\\d?|pwd|sessionUser|roles|integratedSecurity|authenticator|\\w*Authentication"
                    + "|\\w*(token|secret|credential|private_?key)\\w*)";
    private static final Pattern IN_URL = Pattern.compile("[?&;]" + KEY + "=[^&;]*");
    private static final Pattern IN_HOST =
            Pattern.compile("\\(" + KEY + "=[^)]*\\)|(?<=//)[^/@?]*@|(?<=:)[^:/@?]+/[^@?]*(?=@)");

    private LoginCredentials() {}

    /** See {@link dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy#loginAs}. */
    public static WarehouseLogin replace(WarehouseLogin login, String user, @Nullable String password) {
        String url =
                IN_URL.matcher(login.url()).replaceAll(found -> found.group().startsWith("?") ? "?" : "");
        url = IN_HOST.matcher(url).replaceAll("").replace("?&", "?").replaceFirst("\\?$", "");
        return replace(login, url, name -> name.matches(KEY), user, password);
    }

    /** Replaces the credentials among the properties. {@code url} must already be without any. */
    public static WarehouseLogin replace(
            WarehouseLogin login, String url, Predicate<String> isCredential, String user, @Nullable String password) {
        Properties properties = new Properties();
        login.properties().stringPropertyNames().stream()
                .filter(isCredential.negate())
                .forEach(name -> properties.setProperty(name, login.properties().getProperty(name)));
        properties.setProperty("user", user);
        if (password != null) {
            properties.setProperty("password", password);
        }
        return new WarehouseLogin(login.driver(), url, properties);
    }
}
