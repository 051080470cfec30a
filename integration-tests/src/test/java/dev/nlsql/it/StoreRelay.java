package dev.nlsql.it;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands between the driver and a test's database on loopback, and fails as a network or a server does. */
final class StoreRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final Set<Socket> unheard = ConcurrentHashMap.newKeySet();
    private final String url;
    private final int port;
    private volatile boolean down;

    StoreRelay(TestPostgres database) throws IOException {
        port = URI.create(database.address().substring("jdbc:".length())).getPort();
        url = database.url().replaceFirst("//[^/]+", "//127.0.0.1:" + listener.getLocalPort());
        start(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                start(() -> serve(client));
            }
        });
    }

    String url() {
        return url;
    }

    /** The connections that are open now stay so, and never get an answer again. New ones work. */
    void silence() {
        unheard.addAll(clients);
    }

    /** How many of those the driver has not closed. */
    int silent() {
        return unheard.size();
    }

    /** While it is down, every connection is closed. */
    void setDown(boolean isDown) throws IOException {
        down = isDown;
        for (Socket client : clients) {
            client.close();
        }
    }

    private void serve(Socket client) throws IOException {
        clients.add(client);
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            if (!down) {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                start(() -> {
                    try (client) {
                        server.getInputStream().transferTo(client.getOutputStream());
                    }
                });
                InputStream requests = client.getInputStream();
                byte[] buffer = new byte[8192];
                for (int length = requests.read(buffer); length >= 0; length = requests.read(buffer)) {
                    if (!unheard.contains(client)) {
                        server.getOutputStream().write(buffer, 0, length);
                    }
                }
            }
        } finally {
            clients.remove(client);
            unheard.remove(client);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // That is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        setDown(true);
    }
}
