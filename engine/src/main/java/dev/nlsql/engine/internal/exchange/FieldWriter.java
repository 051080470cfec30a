package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Parser;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a value of a dataset's rows over the warehouse's columns, with each field written out. Throws {@link Fault}. */
final class FieldWriter {
    private static final int MAX_FIELDS = 500;

    /** The datasets that the value names itself. */
    final Set<BoundDataset> named = new LinkedHashSet<>();

    /** The datasets whose columns it comes down to. */
    final Set<BoundDataset> read = new LinkedHashSet<>();

    private final BoundDatasets datasets;
    private final @Nullable BoundDataset unqualified;
    private final List<Field> path = new ArrayList<>();
    private int fieldCount;

    /** The columns of {@code unqualified} are written without their table. */
    FieldWriter(BoundDatasets datasets, @Nullable BoundDataset unqualified) {
        this.datasets = datasets;
        this.unqualified = unqualified;
    }

    static Expr parse(String expression, Dialect dialect) {
        Query query = Parser.parse(
                dialect.lex("SELECT (" + expression + "\n)"), dialect.language().grammar());
        if (!(query.body() instanceof Query.Select select)
                || select.items().size() != 1
                || !select.from().isEmpty()) {
            throw Fault.invalid("They are not one expression.");
        }
        Expr value = select.items().get(0).value();
        if (value.descendants().anyMatch(Expr.Subquery.class::isInstance)) {
            throw Fault.invalid("They hold a query.");
        }
        return value;
    }

    static String withOperands(Expr expression, Function<Expr, String> rewrite) {
        return Edit.apply(
                expression.span(),
                expression.operands().stream().map(operand -> new Edit(operand.span(), rewrite.apply(operand))));
    }

    /** The result is no operand: it may need parentheses. */
    String write(Field field, BoundDataset owner) {
        Optional<Column> column = owner.columnOf(field);
        if (column.isPresent()) {
            return write(column.get(), owner);
        }
        if (path.contains(field) || ++fieldCount > MAX_FIELDS) {
            throw Fault.invalid("Their fields are built on themselves, or on too many others.");
        }
        path.add(field);
        Dialect dialect = datasets.schema.dialect();
        String sql = write(parse(PortableSql.translate(field.expression(), dialect), dialect), owner, false);
        path.remove(path.size() - 1);
        return sql;
    }

    /** A name without a dataset is the owner's or, if there is none, that of the one dataset that has it. */
    String write(Expr value, @Nullable BoundDataset owner, boolean asOperand) {
        if (!(value instanceof Expr.Reference reference)) {
            return withOperands(value, operand -> write(operand, owner, true));
        }
        Name written = reference.name();
        String name = written.last();
        String qualifier = written.qualifier();
        BoundDataset dataset =
                qualifier != null ? datasets.require(qualifier) : owner != null ? owner : findOwner(name);
        Optional<Field> field = dataset.findField(name);
        if (path.isEmpty()) {
            named.add(dataset);
        } else if (field.isPresent() && field.get().equals(path.get(path.size() - 1))) {
            // In a field's own expression, its name means the column.
            field = Optional.empty();
        } else {
            dataset.requireOneMeaning(name);
        }
        if (field.isEmpty()) {
            String table = dataset.table().name().name();
            Column column = dataset.findColumn(name)
                    .orElseThrow(() -> Fault.invalid("The table " + table + " has no column " + name + "."));
            return write(column, dataset);
        }
        String sql = write(field.get(), dataset);
        return asOperand && dataset.columnOf(field.get()).isEmpty() ? "(" + sql + ")" : sql;
    }

    private BoundDataset findOwner(String name) {
        List<BoundDataset> owners = datasets.all().stream()
                .filter(each -> each.findField(name).isPresent()
                        || each.findColumn(name).isPresent())
                .toList();
        if (owners.size() != 1) {
            throw Fault.invalid("They do not say which dataset has " + name + ".");
        }
        return owners.get(0);
    }

    private String write(Column column, BoundDataset dataset) {
        read.add(dataset);
        String table = dataset.equals(unqualified)
                ? ""
                : datasets.schema.toSql(dataset.table().name()) + ".";
        return table + datasets.schema.dialect().quote(column.name());
    }
}
