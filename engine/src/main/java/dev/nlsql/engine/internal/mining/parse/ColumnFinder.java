package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.schema.Column;

/** Finds the stored columns of one expression. */
class ColumnFinder extends ExpressionVisitorAdapter<Boolean> {
    private final FromScope scope;
    private final List<Stored> columns = new ArrayList<>();

    ColumnFinder(FromScope scope) {
        this.scope = scope;
    }

    final List<Stored> find(Expression expression) {
        expression.accept(this, "");
        return columns;
    }

    void onUnknown(Column name) {}

    @Override
    public <S> Boolean visit(Column name, S context) {
        scope.findColumn(name).ifPresentOrElse(columns::add, () -> onUnknown(name));
        return true;
    }

    @Override
    public <S> Boolean visit(DateUnitExpression unit, S context) {
        scope.findColumn(unit).ifPresent(columns::add);
        return true;
    }
}
