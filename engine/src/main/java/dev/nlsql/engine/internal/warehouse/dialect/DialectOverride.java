package dev.nlsql.engine.internal.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Applies {@code nlsql.dialect}. The guard is sound only while it splits text into the tokens that the warehouse does:
 * under the wrong dialect, what it takes for a string can be SQL. So the option fills in what detection leaves open,
 * or falls back to rules that are safe there too, and never contradicts it.
 */
final class DialectOverride {
    private DialectOverride() {}

    static WarehouseType apply(WarehouseType detected, Settings settings) throws NlsqlException {
        Optional<String> value = settings.text(Option.DIALECT);
        if (value.isEmpty()) {
            return detected;
        }
        WarehouseType named = WarehouseType.forOptionValue(value.get()).orElseThrow(DialectOverride::unknownValue);
        if (named == detected) {
            return named;
        }
        if (detected != WarehouseType.OTHER && named != fallbackFor(detected)) {
            throw ErrorCode.INVALID_OPTION.error(
                    "nlsql.dialect is " + named.optionValue() + ", but the warehouse is " + detected.optionValue()
                            + ", and its SQL cannot be checked by another's rules. Remove the option.");
        }
        if (settings.isSetByConnection(Option.DIALECT) && settings.isRestrictedByMachine()) {
            throw ErrorCode.INVALID_OPTION.error("This machine limits what questions may read, and a wrong dialect"
                    + " would lift those limits. Set nlsql.dialect on the machine, and not on the connection.");
        }
        return named;
    }

    /** Where a server turns out to differ from its documentation, this still lets it be asked. */
    private static WarehouseType fallbackFor(WarehouseType detected) {
        return switch (detected) {
            case POSTGRESQL -> WarehouseType.POSTGRESQL_COMPATIBLE;
            case SPARK, SNOWFLAKE, BIGQUERY, SQLSERVER, REDSHIFT -> WarehouseType.OTHER;
            default -> detected;
        };
    }

    private static NlsqlException unknownValue() {
        return ErrorCode.INVALID_OPTION.error("nlsql.dialect must be one of "
                + Stream.of(WarehouseType.values())
                        .map(WarehouseType::optionValue)
                        .collect(joining(", "))
                + "; correct it, or remove it to have the dialect detected.");
    }
}
