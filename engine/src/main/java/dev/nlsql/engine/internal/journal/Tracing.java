package dev.nlsql.engine.internal.journal;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.ModelCall;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Shared;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns each finished request into a trace: a span for the request, and one below it for each model call. Spans are
 * made after the fact, so no stage knows of OpenTelemetry, and none of it loads unless this class does.
 */
final class Tracing implements AutoCloseable {
    private static final Shared<Destination, Collector> COLLECTORS =
            new Shared<>(Duration.ofMinutes(2), Collector::close);

    private final Shared.Lease<Collector> collector;
    private final Tracer tracer;
    private final Scribe scribe;
    private final boolean content;

    Tracing(Settings settings, Scribe scribe) throws NlsqlException {
        Destination destination = Destination.of(settings);
        this.collector = COLLECTORS.lease(destination, () -> new Collector(destination));
        this.tracer = collector.get().tracer();
        this.scribe = scribe;
        this.content = settings.flag(Option.TRACE_CONTENT);
    }

    void send(Entry entry, Event event) {
        Span span = tracer.spanBuilder(event.statement())
                .setNoParent()
                .setStartTimestamp(entry.start)
                .setAllAttributes(attributes(event))
                .startSpan();
        for (ModelCall call : entry.calls) {
            send(call, span, event);
        }
        List<Event.Attempt> attempts = Objects.requireNonNullElse(event.attempts(), List.of());
        for (int i = 0; i < attempts.size(); i++) {
            span.addEvent(
                    "nlsql.attempt",
                    attributes(attempts.get(i)),
                    entry.attempts.get(i).time());
        }
        if (event.error() != null) {
            fail(span, event.error().sqlState(), event.error().message());
        }
        span.end(entry.start.plusNanos(Math.round(event.millis() * 1e6)));
    }

    private void send(ModelCall call, Span parent, Event event) {
        Span span = tracer.spanBuilder(
                        "chat " + scribe.secrets().mask(call.callee().name()))
                .setParent(Context.root().with(parent))
                .setSpanKind(SpanKind.CLIENT)
                .setStartTimestamp(call.start())
                .setAllAttributes(who(event).build())
                .setAllAttributes(GenAi.of(call, scribe, content))
                .startSpan();
        SQLException failure = call.failure();
        if (failure != null) {
            fail(span, failure.getSQLState(), failure.getMessage());
        }
        span.end(call.end());
    }

    private void fail(Span span, @Nullable String sqlState, @Nullable String message) {
        span.setAttribute("error.type", sqlState == null ? "_OTHER" : sqlState);
        span.setStatus(
                StatusCode.ERROR, content && message != null ? scribe.secrets().mask(message) : "");
    }

    /** On every span, since that is where Langfuse filters. */
    private AttributesBuilder who(Event event) {
        AttributesBuilder attributes = Attributes.builder().put("user.id", event.login());
        return content ? attributes.put("nlsql.identity", event.identity()) : attributes;
    }

    /** A null value sets nothing. */
    private Attributes attributes(Event event) {
        AttributesBuilder attributes = who(event)
                .put("nlsql.id", event.id())
                .put("nlsql.warehouse", event.warehouse())
                .put("nlsql.outcome", event.outcome())
                .put("nlsql.source", event.source())
                .put("nlsql.checks", event.checks() == null ? null : String.join(",", event.checks()));
        if (event.rows() != null) {
            attributes.put("db.response.returned_rows", event.rows());
        }
        if (event.confidence() != null) {
            attributes.put("nlsql.confidence", event.confidence());
        }
        if (content) {
            attributes
                    .put(
                            "input.value",
                            event.question() == null ? event.text() : String.join(" THEN ", event.question()))
                    .put("output.value", event.sql());
        }
        return attributes.build();
    }

    private Attributes attributes(Event.Attempt attempt) {
        Event.Problem error = Objects.requireNonNullElse(attempt.error(), new Event.Problem(null, null));
        AttributesBuilder attributes = Attributes.builder().put("error.type", error.sqlState());
        if (content) {
            attributes.put("db.query.text", attempt.sql()).put("nlsql.problem", error.message());
        }
        return attributes.build();
    }

    @Override
    public void close() {
        collector.close();
    }
}
