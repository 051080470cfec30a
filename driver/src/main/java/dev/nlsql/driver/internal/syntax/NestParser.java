package dev.nlsql.driver.internal.syntax;

import dev.nlsql.driver.internal.syntax.Level.Holds;
import dev.nlsql.driver.internal.syntax.Lexer.Token;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.sql.Characters;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the caller's SQL for commands that stand where a table or a CTE's body may. What would be wrong with a
 * statement that holds one is only noted on the way, since it may yet turn out to be plain SQL.
 */
final class NestParser {
    private final String sql;
    private final Flavor flavor;
    private final boolean prepared;
    private final Lexer lexer;
    private final List<Supplier<Nest.Part>> parts = new ArrayList<>();
    private Level level;
    private int depth;
    private int copied;
    /** Where the last token ends. */
    private int seen;

    private int commands;
    private int parameters;
    private boolean found;
    /** Where the first statement's semicolon is. */
    private int end = -1;

    private @Nullable Supplier<NlsqlException> problem;

    NestParser(String sql, Flavor flavor, boolean prepared) {
        this.sql = sql;
        this.flavor = flavor;
        this.prepared = prepared;
        this.lexer = new Lexer(sql, flavor);
        this.level = new Level(Holds.STATEMENT, null, flavor);
    }

    @Nullable
    Nest nest() throws NlsqlException {
        if (sql.length() > Limits.CHARACTERS) {
            note(() -> Limits.tooLong(sql));
        }
        for (Token token = lexer.next(); token != null && !(found && problem != null); token = lexer.next()) {
            evenSpaces(token.span().start());
            seen = token.span().end();
            if (token.key().equals(";")) {
                end = end < 0 ? token.span().start() : end;
                level = new Level(Holds.STATEMENT, null, flavor);
                depth = 0;
            } else {
                inspect(token);
                follow(token);
            }
        }
        if (!found) {
            return null;
        }
        int broken = problem == null ? Characters.broken(sql, 0, sql.length()) : -1;
        if (broken >= 0) {
            throw Slips.at(sql, broken);
        } else if (problem != null) {
            throw problem.get();
        }
        evenSpaces(sql.length());
        copyTo(end < 0 ? sql.length() : end);
        return new Nest(parts.stream().map(Supplier::get).toList(), flavor);
    }

    /** Most warehouses would take a no-break space or a byte-order mark between two tokens for a letter. */
    private void evenSpaces(int next) {
        for (int at = seen; at < next && end < 0 && problem == null; at++) {
            if (sql.charAt(at) >= 0x80 && Characters.isBlank(sql.charAt(at))) {
                replace(at, at + 1, () -> new Nest.Sql(" "));
            }
        }
    }

    /** Notes what a statement with a command may not have. */
    private void inspect(Token token) {
        Span span = token.span();
        if (end >= 0) {
            note(() -> Faults.secondStatement(new Scanner(sql, span.start(), 0), "a query with ASK or NLSQL"));
        } else if (token.type() == Lexer.Type.NAMED_PARAMETER) {
            note(() -> Faults.namedParameter(span));
        } else if (token.type() == Lexer.Type.EXECUTABLE_COMMENT) {
            note(() -> Faults.notAQuery(span));
        } else if (token.type() == Lexer.Type.SYMBOL && Characters.deceives(sql.codePointAt(span.start()))) {
            note(() -> Slips.at(sql, span.start()));
        }
        if (end >= 0 && !level.started()) {
            found |= seesCommand(span.start());
        } else if (level.awaitsRowsToWrite()) {
            found |= token.key().equals("(")
                    ? seesCommand(span.end())
                    : token.key().equals("ASK") && seesCommand(span.start());
        } else if (token.key().equals("（") && level.opening() != Holds.EXPRESSION) {
            found |= seesCommand(span.end());
        }
    }

    private void follow(Token token) throws NlsqlException {
        Span span = token.span();
        Holds holds = token.key().equals("(") ? level.opening() : Holds.EXPRESSION;
        if (level.read(token)) {
            note(() -> Faults.notAQuery(span));
        }
        switch (token.key()) {
            case "(", "[", "{" -> open(holds, span.end());
            case ")", "]", "}" -> close();
            case "?", "??" -> questionMark(span);
            default -> {}
        }
    }

    /** Past the limit, each level takes the place of the last, so that plain SQL of any depth fits in memory. */
    private void open(Holds holds, int inside) throws NlsqlException {
        if (++depth > Limits.DEPTH) {
            note(Limits::tooDeep);
        }
        level = new Level(holds, depth > Limits.DEPTH + 1 ? level.outer : level, flavor);
        boolean surelyTable = flavor != Flavor.OTHER && problem == null;
        int start = holds == Holds.EXPRESSION ? -1 : Sighting.within(sql, inside, flavor, surelyTable);
        if (start >= 0) {
            command(inside, start);
        }
    }

    private void close() {
        Level outer = level.outer;
        if (outer != null) {
            level = --depth > Limits.DEPTH ? new Level(Holds.EXPRESSION, outer, flavor) : outer;
        }
    }

    private boolean seesCommand(int from) {
        return Sighting.within(sql, from, flavor, false) >= 0;
    }

    private void command(int inside, int start) throws NlsqlException {
        if (sql.length() > Limits.CHARACTERS) {
            throw Limits.tooLong(sql);
        } else if (++commands > Limits.COMMANDS) {
            throw Limits.tooManyCommands();
        }
        Scanner scanner = new Scanner(sql, start, parameters);
        Command command = new Parser(scanner).nested();
        Supplier<Set<String>> ctes = level.visibleCtes();
        int close = scanner.here().start();
        replace(inside, close, () -> new Nest.Inner(command, ctes.get()));
        lexer.moveTo(close);
        seen = close;
        parameters += command.parameters().size();
        found = true;
    }

    private void questionMark(Span span) {
        boolean operator =
                flavor == Flavor.POSTGRES && (!prepared || span.text().equals("??"));
        Nest.Part part = operator ? new Nest.QuestionMark() : new Parameter(++parameters, Parameter.Role.VALUE, span);
        if (parameters > Limits.PARAMETERS) {
            note(Limits::tooManyParameters);
        }
        replace(span.start(), span.end(), () -> part);
    }

    /** After a problem the parts are never needed, which is what bounds them. */
    private void replace(int start, int stop, Supplier<Nest.Part> part) {
        if (problem == null) {
            copyTo(start);
            parts.add(part);
            copied = stop;
        }
    }

    private void copyTo(int stop) {
        int start = copied;
        parts.add(() -> new Nest.Sql(sql.substring(start, stop)));
    }

    private void note(Supplier<NlsqlException> fault) {
        problem = problem == null ? fault : problem;
    }
}
