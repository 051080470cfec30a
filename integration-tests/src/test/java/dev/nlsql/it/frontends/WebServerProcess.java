package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import java.io.IOException;
import java.net.URI;
import java.util.Map;

/** The packaged command's web server, on a free port. */
record WebServerProcess(CommandRun run, URI page) implements AutoCloseable {
    static WebServerProcess start(String url) throws Exception {
        return start(url, Map.of());
    }

    static WebServerProcess start(String url, Map<String, String> environment) throws Exception {
        CommandRun run = CommandRun.nlsql(environment, "serve", "--port", "0", "--url", url);
        CommandRun.await(
                "it serves", () -> run.out().endsWith("\n") || !run.process().isAlive());
        assertThat(run.out()).as(run.err()).startsWith("http://127.0.0.1:");
        return new WebServerProcess(run, URI.create(run.out().strip()));
    }

    String token() {
        return page.getFragment().substring("token=".length());
    }

    @Override
    public void close() throws IOException {
        run.close();
    }
}
