package dev.nlsql.catalog.internal;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads for work on a store that its caller may stop waiting for. They end when idle, so a host can unload the driver. */
public final class Workers {
    private static final ExecutorService THREADS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "nlsql-catalog");
                thread.setDaemon(true);
                thread.setContextClassLoader(Workers.class.getClassLoader());
                return thread;
            });

    private Workers() {}

    public static <T> Future<T> start(Callable<T> work) {
        return THREADS.submit(work);
    }

    public static void run(Runnable work) {
        THREADS.execute(work);
    }
}
