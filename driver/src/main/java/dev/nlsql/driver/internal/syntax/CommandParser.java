package dev.nlsql.driver.internal.syntax;

import dev.nlsql.driver.internal.syntax.Command.AnalysisClause;
import dev.nlsql.driver.internal.syntax.Command.Metadata;
import dev.nlsql.driver.internal.syntax.CommandKind.Operand;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses one command. {@link SyntaxErrors} words its errors. */
record CommandParser(CommandScanner scanner) {

    private interface Rule {
        Command read() throws NlsqlException;
    }

    Command parseStatement() throws NlsqlException {
        return reportingLookalikes(this::whole);
    }

    /** A command within other SQL, up to the parenthesis that closes it. Clients may leave its semicolon in. */
    Command parseNested() throws NlsqlException {
        return reportingLookalikes(this::enclosed);
    }

    private Command reportingLookalikes(Rule rule) throws NlsqlException {
        Span start = scanner.here();
        try {
            return rule.read();
        } catch (NlsqlException fault) {
            throw Lookalikes.findBetween(start, scanner.here()).orElse(fault);
        }
    }

    private Command whole() throws NlsqlException {
        Command command = command(kind());
        boolean ended = acceptSemicolons();
        if (!scanner.atEnd()) {
            throw ended
                    ? SyntaxErrors.secondStatement(scanner, command.kind().phrase())
                    : SyntaxErrors.unexpectedInput(scanner, command.kind());
        }
        return command;
    }

    private Command enclosed() throws NlsqlException {
        Span start = scanner.here();
        CommandKind kind = kind();
        if (!kind.isReadOnly()) {
            throw SyntaxErrors.doesNotNest(start, kind);
        }
        Command command = command(kind);
        acceptSemicolons();
        if (!scanner.sees(")")) {
            throw scanner.atEnd()
                    ? SyntaxErrors.unclosedCommand(start, kind)
                    : SyntaxErrors.unexpectedInput(scanner, kind);
        }
        return command;
    }

    private Command command(CommandKind kind) throws NlsqlException {
        List<CommandText> steps = steps(kind);
        CommandText sql = sql(kind);
        boolean hasReason = kind.operand() == Operand.CHAIN_WITH_REASON && scanner.acceptKeyword("BECAUSE");
        CommandText reason = hasReason ? text("BECAUSE") : null;
        AnalysisClause analysis = kind.operand().allowsAnalysis() && scanner.acceptKeyword("FOR") ? analysis() : null;
        Metadata metadata = kind.operand().allowsAnalysis() ? metadata() : Metadata.AS_CONFIGURED;
        Paging paging = kind.isReadOnly() ? new PagingParser(scanner).paging() : Paging.NONE;
        return new Command(kind, steps, sql, reason, analysis, metadata, paging);
    }

    private AnalysisClause analysis() throws NlsqlException {
        Analysis analysis = Stream.of(Analysis.values())
                .filter(one -> scanner.acceptKeyword(one.name()))
                .findFirst()
                .orElseThrow(() -> SyntaxErrors.unknownAnalysis(scanner));
        return switch (analysis) {
            case FORECAST -> new AnalysisClause(analysis, new PagingParser(scanner).optionalCount(), null);
            case CAUSES -> new AnalysisClause(analysis, null, scanner.acceptKeyword("AT") ? text("AT") : null);
            case PYTHON -> new AnalysisClause(analysis, null, text("PYTHON"));
            default -> new AnalysisClause(analysis, null, null);
        };
    }

    private boolean acceptSemicolons() {
        boolean any = false;
        while (scanner.accept(";")) {
            any = true;
        }
        return any;
    }

    private CommandKind kind() throws NlsqlException {
        Span here = scanner.here();
        CommandKind kind =
                CommandKind.findAt(here.sql(), here.start()).orElseThrow(() -> SyntaxErrors.unknownStatement(scanner));
        kind.keywords().forEach(scanner::acceptKeyword);
        return kind;
    }

    private List<CommandText> steps(CommandKind kind) throws NlsqlException {
        List<CommandText> steps = new ArrayList<>();
        if (kind.operand() != Operand.NONE) {
            steps.add(text(kind.phrase(), kind == CommandKind.CHECK || kind == CommandKind.RUN));
        }
        while (kind.operand().allowsFollowUps() && scanner.acceptKeyword("THEN")) {
            steps.add(text("THEN"));
        }
        return List.copyOf(steps);
    }

    private @Nullable CommandText sql(CommandKind kind) throws NlsqlException {
        boolean required = kind.operand() == Operand.CHAIN_WITH_SQL;
        if ((required || kind.operand() == Operand.CHAIN_WITH_REASON) && scanner.acceptKeyword("AS")) {
            return text("AS", true);
        }
        if (required) {
            throw SyntaxErrors.noSql(scanner, kind);
        }
        return null;
    }

    private CommandText text(String after) throws NlsqlException {
        return text(after, false);
    }

    private CommandText text(String after, boolean isSql) throws NlsqlException {
        List<CommandText.Part> parts = new ArrayList<>();
        do {
            if (scanner.sees("'")) {
                parts.add(new CommandText.Literal(
                        scanner.literal().orElseThrow(() -> SyntaxErrors.unclosedText(scanner))));
            } else if (!parts.isEmpty()) {
                parts.add(values(after));
            } else if (scanner.sees("?")) {
                parts.add(scanner.parameter(Parameter.Role.TEXT));
            } else {
                parts.add(scanner.leadingNumber().orElseThrow(() -> SyntaxErrors.noText(scanner, after)));
            }
        } while (scanner.accept("||"));
        return new CommandText(List.copyOf(parts), isSql);
    }

    /** One value, or a list. Either may stand in parentheses, and a list that does may be empty. */
    private CommandText.Part values(String after) throws NlsqlException {
        Span start = scanner.here();
        boolean enclosed = scanner.accept("(");
        if (enclosed && scanner.accept(")")) {
            return new CommandText.Constant(ParameterValue.ALL, start);
        }
        List<CommandText.Part> items = new ArrayList<>();
        do {
            items.add(
                    scanner.sees("?")
                            ? scanner.parameter(Parameter.Role.TEXT)
                            : scanner.constant().orElseThrow(() -> SyntaxErrors.noText(scanner, after)));
        } while (scanner.accept(","));
        if (enclosed && !scanner.accept(")")) {
            throw ErrorCode.MALFORMED_STATEMENT.error("The list at " + start.position()
                    + " is not closed; write its values with commas between them, as in (?, ?).");
        }
        return items.size() == 1 ? items.get(0) : new CommandText.ValueList(List.copyOf(items));
    }

    private Metadata metadata() throws NlsqlException {
        for (Metadata choice : List.of(Metadata.WITH, Metadata.WITHOUT)) {
            if (scanner.acceptKeyword(choice.name())) {
                if (!scanner.acceptKeyword("METADATA")) {
                    throw SyntaxErrors.noMetadata(scanner, choice.name());
                }
                return choice;
            }
        }
        return Metadata.AS_CONFIGURED;
    }
}
