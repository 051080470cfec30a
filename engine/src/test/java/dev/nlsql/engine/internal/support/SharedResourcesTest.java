package dev.nlsql.engine.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.support.SharedResources.Lease;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It retires every resource in the JVM.")
class SharedResourcesTest {
    final BlockingQueue<String> released = new LinkedBlockingQueue<>();
    final SharedResources<String, String> shared = new SharedResources<>(Duration.ZERO, released::add);

    @Test
    void aValueLivesUntilItsLastHolderLetsGoAndIsThenMadeAnew() throws InterruptedException {
        Lease<String> one = shared.lease("key", () -> "first");
        Lease<String> two = shared.lease("key", () -> "second");
        one.close();
        one.close();
        shared.lease("other key", () -> "other").close();

        assertThat(two.get()).isEqualTo("first");
        assertThat(released.poll(1, TimeUnit.MINUTES)).isEqualTo("other");
        assertThat(released).isEmpty();

        two.close();
        assertThat(released.poll(1, TimeUnit.MINUTES)).isEqualTo("first");
        assertThat(shared.lease("key", () -> "third").get()).isEqualTo("third");
    }

    @Test
    void retiringReleasesTheIdleAtOnceAndTheHeldWhenTheyAreLetGo() {
        SharedResources<String, String> longLived = new SharedResources<>(Duration.ofDays(1), released::add);
        longLived.lease("a", () -> "idle").close();
        Lease<String> held = longLived.lease("b", () -> "held");

        SharedResources.retireAll();
        assertThat(released).containsExactly("idle");
        held.close();
        longLived.lease("c", () -> "later").close();
        assertThat(released).containsExactly("idle", "held");
    }
}
