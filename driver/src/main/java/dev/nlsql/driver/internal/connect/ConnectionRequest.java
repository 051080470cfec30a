package dev.nlsql.driver.internal.connect;

import dev.nlsql.driver.internal.command.ConnectionState;
import dev.nlsql.driver.internal.command.MetadataColumns;
import dev.nlsql.driver.internal.jdbc.ConnectionWrapper;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.SettingDescription;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL and properties, divided into nlsql's options and the vendor's, since some vendors refuse unknown keys. */
final class ConnectionRequest {
    private final SplitUrl url;
    private final Map<String, String> options = new HashMap<>();
    private final Properties vendorProperties = new Properties();

    /** The caller's properties are not modified. */
    ConnectionRequest(SplitUrl url, @Nullable Properties info) {
        this.url = url;
        if (info != null) {
            // A flat copy, because many drivers do not see a Properties object's defaults.
            info.stringPropertyNames().forEach(key -> add(key, info.getProperty(key, "")));
            info.forEach(this::add);
        }
    }

    private void add(Object key, Object value) {
        if (key instanceof String name && Option.hasNlsqlPrefix(name)) {
            options.put(name, value.toString());
        } else {
            vendorProperties.put(key, value);
        }
    }

    Connection connect() throws SQLException {
        Settings settings = Settings.readForPlainSql(url.options(), options, System.getProperties(), System.getenv());
        MetadataColumns columns = MetadataColumns.fromSettings(settings);
        WarehouseLogin login =
                new WarehouseLogin(VendorDrivers.find(url.vendorUrl()), url.vendorUrl(), vendorProperties);
        Connection vendor = login.driver().connect(login.url(), (Properties) vendorProperties.clone());
        if (vendor == null) {
            throw VendorDrivers.missingDriver(login.url());
        }
        return new ConnectionWrapper(vendor, new ConnectionState(vendor, () -> login, settings, columns, null));
    }

    /** Lists nlsql's options, then the vendor's. An unfinished URL gives only ours; connecting reports its fault. */
    static DriverPropertyInfo[] describe(String url, @Nullable Properties info) {
        ConnectionRequest request = new ConnectionRequest(new SplitUrl(url, Map.of()), info);
        List<DriverPropertyInfo> vendorOptions;
        try {
            request = new ConnectionRequest(SplitUrl.parse(url), info);
            vendorOptions = request.vendorOptions();
        } catch (SQLException | RuntimeException unfinished) {
            vendorOptions = List.of();
        }
        Optional<Settings> settings = request.readableSettings();
        List<DriverPropertyInfo> all = new ArrayList<>();
        for (Option option : Option.values()) {
            all.add(request.describe(option, settings));
        }
        all.addAll(vendorOptions);
        return all.toArray(DriverPropertyInfo[]::new);
    }

    private List<DriverPropertyInfo> vendorOptions() throws SQLException {
        DriverPropertyInfo[] vendorOptions =
                VendorDrivers.find(url.vendorUrl()).getPropertyInfo(url.vendorUrl(), vendorProperties);
        return vendorOptions == null ? List.of() : List.of(vendorOptions);
    }

    private Optional<Settings> readableSettings() {
        try {
            return Optional.of(Settings.read(url.options(), options, System.getProperties(), System.getenv()));
        } catch (NlsqlException unfinished) {
            return Optional.empty();
        }
    }

    /**
     * The machine's base URL is left out. If a tool saved it into a connection, that connection would no longer get the
     * machine's API key. So is any value of the machine's with a login in it.
     */
    private DriverPropertyInfo describe(Option option, Optional<Settings> settings) {
        String value = Stream.of(url.options(), options)
                .flatMap(source -> source.entrySet().stream())
                .filter(entry -> entry.getKey().equalsIgnoreCase(option.key()))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> option == Option.BASE_URL
                        ? Optional.empty()
                        : settings.flatMap(read -> read.text(option))
                                .filter(text -> SettingDescription.holdsNoSecret(option, text)))
                .orElse(option.defaultValue());
        DriverPropertyInfo property = new DriverPropertyInfo(option.key(), option.isSecret() ? null : value);
        property.description = option.description();
        if (!option.choices().isEmpty()) {
            property.choices = option.choices().toArray(String[]::new);
        }
        return property;
    }
}
