package dev.nlsql.engine.internal.model;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * Fetches one model file. It grows as a {@code .part} file named by its checksum, which a later try resumes, and gets
 * its real name only once verified. A file lock keeps other processes out. None of this counts against the deadline.
 */
final class Download {
    private static final Duration STALL = Duration.ofSeconds(60);
    private static final int FRUITLESS_TRIES = 3;
    private static final int BAR_WIDTH = 20;

    /** Closing any channel to a file drops the whole process's lock on it, so threads take turns before opening one. */
    private static final Semaphore TURN = new Semaphore(1, true);

    private final HubFile model;
    private final Path target;
    private final Execution execution;
    private final Hub hub;
    private volatile long received;
    private volatile long lastHeard;
    private long size;
    private long shownPercent = -1;
    private long lastTick = System.nanoTime();

    Download(HubFile model, Path target, Execution execution) {
        this.model = model;
        this.target = target;
        this.execution = execution;
        this.hub = new Hub(model, this::watchTransfer, this::pause);
    }

    void run() throws NlsqlException {
        execution.checkpoint();
        execution.progress("Waiting to download " + model);
        Wait.acquire(TURN, this::giveTimeBack);
        try {
            Files.createDirectories(Objects.requireNonNull(target.getParent()));
            try (FileChannel lock =
                    FileChannel.open(beside(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                while (!tryLock(lock)) {
                    pause(Duration.ofMillis(200));
                }
                if (!Files.isRegularFile(target)) {
                    fetch();
                }
            }
        } catch (IOException e) {
            execution.checkpoint();
            throw model.failure("cannot write " + target + " (" + e + "). Set nlsql.home to a folder with room.");
        } finally {
            TURN.release();
        }
        giveTimeBack();
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByAnotherCopyOfTheDriver) {
            return false;
        }
    }

    private void fetch() throws IOException, NlsqlException {
        Hub.Listing listing;
        try {
            lastHeard = System.nanoTime();
            listing = hub.describe();
        } catch (IOException e) {
            throw model.failure(hub.describe(e) + ". Check the network, HTTPS_PROXY and HF_ENDPOINT.");
        }
        Path part = beside("." + listing.sha256().substring(0, 12) + ".part");
        try (FileChannel file = FileChannel.open(part, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (Files.getFileStore(part).getUsableSpace() < listing.size() - file.size()) {
                throw model.failure("there is no room for " + megabytes(listing.size()) + " MB in " + part.getParent()
                        + ". Free some, or set nlsql.home.");
            }
            String announcement = "Downloading the model " + model + " (" + megabytes(listing.size())
                    + " MB, once) from " + model.hub() + " to " + target;
            System.getLogger("dev.nlsql").log(Level.INFO, announcement);
            execution.progress(announcement);
            size = listing.size();
            transfer(listing, file);
            file.force(true);
        }
        execution.progress("Verifying the download");
        if (!sha256(part).equals(listing.sha256())) {
            Files.delete(part);
            throw model.failure("the file's SHA-256 is not the one that the hub gave, so it was deleted. Try again.");
        }
        Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private void transfer(Hub.Listing listing, FileChannel file) throws IOException, NlsqlException {
        received = file.size();
        long furthest = received;
        int fruitless = 0;
        while (received < size) {
            String cause = "the file ended early";
            try {
                lastHeard = System.nanoTime();
                hub.read(listing, received, status -> sink(status, file));
            } catch (IOException e) {
                cause = hub.describe(e);
            }
            fruitless = received > furthest ? 0 : fruitless + 1;
            furthest = Math.max(furthest, received);
            if (fruitless == FRUITLESS_TRIES) {
                throw interrupted(cause);
            } else if (fruitless > 0) {
                pause(Backoff.usual(fruitless));
            }
        }
        watchTransfer();
    }

    private Optional<Http.Sink> sink(int status, FileChannel file) {
        if (status == 200) {
            received = 0;
        } else if (status != 206) {
            return Optional.empty();
        }
        return Optional.of(bytes -> {
            long position = received;
            if (position + bytes.remaining() > size) {
                throw new Http.Oversized("the file is larger than the hub said");
            }
            while (bytes.hasRemaining()) {
                position += file.write(bytes, position);
            }
            received = position;
            lastHeard = System.nanoTime();
        });
    }

    private void watchTransfer() throws NlsqlException {
        giveTimeBack();
        if (System.nanoTime() - lastHeard > STALL.toNanos()) {
            throw interrupted("nothing arrived for " + STALL.toSeconds() + " s");
        }
        long done = received;
        if (size > 0 && done * 100 / size != shownPercent) {
            shownPercent = done * 100 / size;
            int filled = (int) (done * BAR_WIDTH / size);
            execution.progress("Downloading the model [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] "
                    + shownPercent + "% of " + megabytes(size) + " MB");
        }
    }

    private void pause(Duration duration) throws NlsqlException {
        Wait.pause(duration, this::giveTimeBack);
        lastHeard = System.nanoTime();
    }

    private void giveTimeBack() throws NlsqlException {
        long now = System.nanoTime();
        execution.postpone(Duration.ofNanos(now - lastTick));
        lastTick = now;
        execution.checkpoint();
    }

    private NlsqlException interrupted(String cause) {
        return model.failure(cause + ". Ask again to resume the download.");
    }

    private String sha256(Path file) throws IOException, NlsqlException {
        try (InputStream in = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            byte[] buffer = new byte[1 << 20];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                digest.update(buffer, 0, count);
                giveTimeBack();
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    private Path beside(String suffix) {
        return target.resolveSibling(target.getFileName() + suffix);
    }

    private static long megabytes(long bytes) {
        return Math.max(1, Math.round(bytes / 1e6));
    }
}
