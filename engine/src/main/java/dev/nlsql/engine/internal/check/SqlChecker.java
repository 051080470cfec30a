package dev.nlsql.engine.internal.check;

import dev.nlsql.engine.internal.check.calcite.CalciteChecker;
import dev.nlsql.engine.internal.check.calcite.CalciteResult;
import dev.nlsql.engine.internal.check.calcite.JoinSuspicion;
import dev.nlsql.engine.internal.check.guard.Allowlist;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.check.guard.SchemaTables;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Puts SQL through the three checks without running it: the guard, Calcite, and the warehouse's own analysis. A rule
 * about what may run belongs in {@link Guard}; whether a valid query is wrong is for the verify step.
 */
public final class SqlChecker {
    private static final int MAX_RESPELLINGS = 50;

    private final Describer describer;
    private final Allowlist allowlist;
    private final boolean strict;
    private final boolean connectionSetsExclusions;

    /** The one check that needs a warehouse. It throws the warehouse's error if the text is not valid there. */
    public interface Describer {
        Description describe(String text, Admitted query, ScopedSchema schema, Execution execution) throws SQLException;
    }

    /** A valid query's columns, and the refusal if the warehouse resolves it to something that is not allowed. */
    public record Description(List<String> columns, Optional<Fault> refusal) {}

    public SqlChecker(Warehouse warehouse, Settings settings) {
        this(new WarehouseDescriber(warehouse), settings);
    }

    public SqlChecker(Describer describer, Settings settings) {
        this.describer = describer;
        this.allowlist = new Allowlist(
                settings.permissions(Option.ALLOW_FUNCTIONS), settings.permissions(Option.ALLOW_EXTENSIONS));
        this.strict = settings.isEnabled(Option.STRICT);
        this.connectionSetsExclusions = settings.isSetByConnection(Option.EXCLUDE);
    }

    /** Checks SQL exactly as given. It throws only if the trouble is not in the SQL, as with a lost connection. */
    public CheckResult check(String sql, ScopedSchema schema, Execution execution) throws SQLException {
        return check(sql, 0, schema, execution);
    }

    /** Checks SQL after respelling what has just one meaning. A warning lists what was respelt. */
    public CheckResult respellAndCheck(String sql, ScopedSchema schema, Execution execution) throws SQLException {
        return check(sql, MAX_RESPELLINGS, schema, execution);
    }

    /**
     * Checks SQL that differs only in its constants from some that has passed, with the guard alone. Empty if the guard
     * refuses it, or if the other checks could come to another result, as where a constant's type picks an overload.
     */
    public Optional<CheckResult.Passed> checkLike(String sql, CheckResult.Passed like, ScopedSchema schema) {
        Admitted query;
        try {
            query = admit(sql, schema);
        } catch (Fault fault) {
            return Optional.empty();
        }
        Admitted other = like.admitted();
        boolean same = query.suspectRoutines().isEmpty()
                && like.joinSuspicions().isEmpty()
                && query.bindings()
                        .outputNames(query.query())
                        .equals(other.bindings().outputNames(other.query()));
        return Optional.of(new CheckResult.Passed(
                        query, like.columns(), like.checks(), like.lineage(), List.of(), like.otherWarnings()))
                .filter(passed -> same);
    }

    /** Runs the guard alone, for a caller that needs the tree and will not run the text. Throws a {@link Fault}. */
    public Admitted admit(String sql, ScopedSchema schema) {
        return Guard.admit(sql, schema, allowlist);
    }

    private CheckResult check(String given, int maxRespellings, ScopedSchema schema, Execution execution)
            throws SQLException {
        List<String> respellings = new ArrayList<>();
        String sql = given;
        while (true) {
            execution.checkpoint();
            int left = maxRespellings - respellings.size();
            Fault.Respelling respelling;
            try {
                Admitted query = admit(sql, schema);
                if (left <= 1 || query.bindings().quotedTexts().isEmpty()) {
                    return checkAdmitted(sql, query, respellings, schema, execution);
                }
                respelling = query.bindings().quotedTexts().get(0);
            } catch (Fault fault) {
                if (left == 0 || fault.respelling().isEmpty()) {
                    return failed(sql, fault);
                }
                respelling = fault.respelling().get();
            } catch (StackOverflowError e) {
                // The limit on depth fits any usual stack, but a host may call from a thread that has little left.
                return failed(
                        given,
                        Fault.overLimit("The query nests too deeply for this thread's stack; write it flatter."));
            }
            respellings.add(respelling.span().excerpt() + " as " + respelling.replacement());
            sql = respelling.span().replacedBy(respelling.replacement());
        }
    }

    private CheckResult checkAdmitted(
            String sql, Admitted query, List<String> respellings, ScopedSchema schema, Execution execution)
            throws SQLException {
        CalciteResult calcite = query.unresolved() == null
                ? CalciteChecker.check(query, schema)
                : new CalciteResult.NotFollowed(query.unresolved());
        Span sent = SchemaTables.withoutRows(
                query.sql(), query.tables(), schema.dialect().language());
        Description description;
        try {
            description = describer.describe(sent.sql(), query, schema, execution);
        } catch (SQLException e) {
            Fault fault = schema.dialect().toFault(e, sent).orElseThrow(() -> e);
            if (calcite instanceof CalciteResult.NotFollowed rejected) {
                return failed(sql, rejected.objection() == null ? fault : rejected.objection(), CheckStep.GUARD);
            }
            return failed(sql, fault, CheckStep.GUARD, CheckStep.CALCITE);
        }
        if (description.refusal().isPresent()) {
            return failed(sql, description.refusal().get());
        }
        return result(query, calcite, description.columns(), otherWarnings(respellings, query, schema), schema);
    }

    private List<String> otherWarnings(List<String> respellings, Admitted query, ScopedSchema schema) {
        List<String> warnings = new ArrayList<>(schema.dialect().safetyWarnings());
        query.bindings().quotedTexts().stream()
                .map(text -> text.span().excerpt() + " is read as text, since no column has that name.")
                .distinct()
                .forEach(warnings::add);
        if (!respellings.isEmpty()) {
            warnings.add("Respelt "
                    + String.join(", ", respellings.stream().distinct().toList()) + ".");
        }
        // A machine's exclusions serve many warehouses, so one that matches nothing here is no sign of a typo.
        if (connectionSetsExclusions && !schema.unmatchedExclusions().isEmpty()) {
            warnings.add("In nlsql.exclude, nothing matches " + String.join(", ", schema.unmatchedExclusions()) + ".");
        }
        return warnings;
    }

    private CheckResult result(
            Admitted query, CalciteResult calcite, List<String> names, List<String> warnings, ScopedSchema schema) {
        List<CheckStep> checks = List.of(CheckStep.GUARD, CheckStep.WAREHOUSE);
        List<ColumnLineage> lineage = List.of();
        List<JoinSuspicion> suspicions = List.of();
        // The skeleton is narrower than the query where a star expands a value of a composite type.
        if (calcite instanceof CalciteResult.Followed followed
                && followed.origins().size() >= names.size()) {
            checks = List.of(CheckStep.values());
            lineage = IntStream.range(0, names.size())
                    .mapToObj(i ->
                            new ColumnLineage(names.get(i), followed.origins().get(i)))
                    .toList();
            suspicions = followed.suspicions();
        } else if (strict || query.tables().stream().anyMatch(schema::hidesColumnsOf)) {
            String why = strict ? "nlsql.strict is set" : "it reads a table with columns outside the scope";
            Fault fault = Fault.refused("Calcite cannot follow this query, and " + why + "; write it more simply.");
            return failed(query.sql(), fault, CheckStep.GUARD, CheckStep.WAREHOUSE);
        } else {
            warnings.add("Calcite could not follow this query, so it has no lineage and its joins were not reviewed.");
        }
        return new CheckResult.Passed(query, names, checks, lineage, suspicions, warnings);
    }

    private static CheckResult failed(String sql, Fault fault, CheckStep... passed) {
        return new CheckResult.Failed(sql, List.of(passed), fault.code().error(fault.getMessage()));
    }
}
