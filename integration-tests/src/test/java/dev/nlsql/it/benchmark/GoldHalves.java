package dev.nlsql.it.benchmark;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** One database's questions, split at random into those whose gold SQL is the team's log and those that are asked. */
record GoldHalves(List<JsonObject> logged, List<JsonObject> asked) {

    /** Questions with the same gold stay on one side, since some sets word each query twice. */
    static GoldHalves of(List<JsonObject> all, String database) {
        List<JsonObject> own =
                all.stream().filter(one -> databaseOf(one).equals(database)).toList();
        List<String> queries =
                new ArrayList<>(own.stream().map(GoldHalves::goldOf).distinct().toList());
        Collections.shuffle(queries, new Random(1));
        Set<String> log = Set.copyOf(queries.subList(0, queries.size() / 2));
        var halves = own.stream().collect(Collectors.partitioningBy(one -> log.contains(goldOf(one))));
        return new GoldHalves(halves.get(true), halves.get(false));
    }

    static List<String> databases(List<JsonObject> all) {
        return all.stream().map(GoldHalves::databaseOf).distinct().sorted().toList();
    }

    private static String databaseOf(JsonObject question) {
        return question.get("db").getAsString();
    }

    static String goldOf(JsonObject question) {
        return question.getAsJsonArray("gold").isEmpty()
                ? ""
                : question.getAsJsonArray("gold").get(0).getAsString();
    }

    /** Writes the logged SQL, without its questions. */
    Path writeLog(Path file) throws IOException {
        return Files.write(
                file, logged.stream().map(one -> goldOf(one) + "\n;").distinct().toList());
    }
}
