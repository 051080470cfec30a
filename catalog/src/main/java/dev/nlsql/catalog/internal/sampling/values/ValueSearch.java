package dev.nlsql.catalog.internal.sampling.values;

import dev.nlsql.catalog.internal.sampling.ColumnProfiles.Match;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.QualifiedColumn;
import dev.nlsql.catalog.internal.sampling.TableAccumulator;
import dev.nlsql.catalog.internal.sampling.values.ValueIndex.Entry;
import dev.nlsql.catalog.internal.schema.Word;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;

/**
 * One search for the values that a text mentions.
 *
 * <p>Ranking values by the words that they share with a question would drown in common words. So from each word of the
 * text this walks the index's sorted values as a trie, trying each next word as written and as the index spells it, and
 * finds the values that are there in full. Words that no such value explains may be part of one, if they are rare.
 */
public final class ValueSearch {
    /** The most that a match scores whose words would be in the text anyway. */
    public static final double ORDINARY_SCORE = 0.6;

    private static final int MAX_MATCHES = 20;
    private static final int MAX_MATCHES_PER_PHRASE = 5;
    private static final int MAX_WORDS = 300;
    private static final int MAX_CORRECTED_WORDS = 24;
    private static final int MAX_SPELLINGS = 64;
    private static final int MAX_ENTRIES = 32;
    private static final int MIN_ABBREVIATION = 5;
    private static final double MIN_SCORE = 0.3;

    private static final Set<String> COMMON = NameWords.wordSet("""
            a about above after all also an and any are as at average be been before below best between both but by can
            count day did do does each ever every find first for from get give had has have highest how i if in into is it
            its last least less list lowest many me month more most much my name never new no not number of on one only or
            other our out over per please s same show since so some sum than that the their them then there these they
            this those to top total two under up us was we week were what when where which while who whose why will with
            without year yes you de del des du el en et la las le les los y da das der die ein im und von wie e em o os""");

    /** These may be values, but are never taken for misspellings of other words. */
    private static final Set<String> EVERYDAY = NameWords.wordSet("""
            january february march april may june july august september october november december monday tuesday
            wednesday thursday friday saturday sunday today yesterday quarter days weeks months years daily weekly monthly
            yearly during across among through until within compare compared percent percentage share ratio rate revenue
            sales sold sell bought spent spend paid made placed largest smallest biggest latest earliest maximum minimum
            median different distinct group grouped sorted named called like tell return people person""");

    private final ValueIndex index;
    private final Predicate<QualifiedColumn> isAllowed;
    private final Set<String> schemaWords;
    private final String text;
    private final List<Word> words;
    private final TermsEnum wholeValues;
    private final Map<String, List<Spelling>> spellings = new HashMap<>();
    private final List<Hit> hits = new ArrayList<>();
    private int correctedWords;

    private record Spelling(String word, int edits) {}

    /** A value that matches the text's words from {@code from} to just before {@code to}. */
    private record Hit(Entry entry, int from, int to, double score) {
        boolean outweighs(Hit other) {
            return from <= other.from
                    && to >= other.to
                    && (to - from > other.to - other.from ? score > other.score - 0.2 : score > other.score + 0.1);
        }
    }

    /** {@code schemaWords}, the words of tables' and columns' names, are not taken for typos or parts of a value. */
    public ValueSearch(ValueIndex index, Predicate<QualifiedColumn> isAllowed, Set<String> schemaWords, String text)
            throws IOException {
        this.index = index;
        this.isAllowed = isAllowed;
        this.schemaWords = schemaWords;
        this.text = text;
        this.words = Word.split(text).stream().limit(MAX_WORDS).toList();
        this.wholeValues = index.terms(ValueIndex.WHOLE);
    }

    public List<Match> matches() throws IOException {
        for (int i = 0; i < words.size(); i++) {
            walk(i, i, "", 0);
        }
        List<Hit> wholeHits = List.copyOf(hits);
        TermsEnum singles = index.terms(ValueIndex.WORD);
        TermsEnum pairs = index.terms(ValueIndex.PAIR);
        for (int i = 0; i < words.size(); i++) {
            int at = i;
            if (wholeHits.stream().noneMatch(hit -> hit.from() <= at && at + 1 < hit.to())) {
                findParts(pairs, at, at + 2);
            }
            if (wholeHits.stream().noneMatch(hit -> hit.from() <= at && at < hit.to() && hit.score() > 0.8)) {
                findParts(singles, at, at + 1);
            }
        }
        return bestMatches();
    }

    private void walk(int from, int at, String prefix, int edits) throws IOException {
        for (Spelling spelling : at < words.size() ? spellings(words.get(at).folded()) : List.<Spelling>of()) {
            String longer = prefix + spelling.word();
            BytesRef sought = new BytesRef(longer);
            int totalEdits = edits + spelling.edits();
            TermsEnum.SeekStatus status = totalEdits > 2 ? TermsEnum.SeekStatus.END : wholeValues.seekCeil(sought);
            if (status != TermsEnum.SeekStatus.END && StringHelper.startsWith(wholeValues.term(), sought)) {
                if (status == TermsEnum.SeekStatus.FOUND) {
                    addWhole(from, at + 1, totalEdits);
                }
                walk(from, at + 1, longer, totalEdits);
            }
        }
    }

    private void addWhole(int from, int to, int edits) throws IOException {
        int weight = weight(from, to);
        boolean ordinary = isOrdinary(from, to);
        if (edits > 0 && (ordinary || weight < 1 + 4 * edits)) {
            return;
        }
        String written = written(from, to);
        boolean common = words.subList(from, to).stream().allMatch(word -> COMMON.contains(word.folded()));
        boolean number = written.chars().noneMatch(Character::isLetter);
        double score = Math.min(1, 0.7 + 0.04 * weight)
                * (1 - 0.18 * edits)
                * (ordinary || number ? ORDINARY_SCORE : 1)
                * (1 - 0.03 * Math.min(5, Math.log(wholeValues.docFreq())));
        for (Entry entry : index.entries(wholeValues, MAX_ENTRIES)) {
            // "in" and "US" are told apart by their case, which the first word of a sentence does not choose.
            boolean asStored = entry.value().equals(written)
                    && written.chars().anyMatch(Character::isUpperCase)
                    && (from > 0
                            || written.chars().filter(Character::isUpperCase).count() > 1)
                    && !written.equals("I");
            if (asStored || !(common || weight < (number ? 3 : 2))) {
                add(new Hit(entry, from, to, score));
            }
        }
    }

    private void findParts(TermsEnum terms, int from, int to) throws IOException {
        if (to > words.size() || isOrdinary(from, to) || weight(from, to) < 4) {
            return;
        }
        List<String> seed = words.subList(from, to).stream().map(Word::folded).toList();
        List<Spelling> sought =
                seed.size() == 1 ? spellings(seed.get(0)) : List.of(new Spelling(String.join("", seed), 0));
        for (Spelling spelling : sought.subList(0, Math.min(sought.size(), MAX_MATCHES_PER_PHRASE))) {
            if ((spelling.edits() == 0 || weight(from, to) >= 3 + 4 * spelling.edits())
                    && terms.seekExact(new BytesRef(spelling.word()))
                    && terms.docFreq() <= MAX_ENTRIES) {
                double confidence = (1 - 0.18 * spelling.edits()) * (1 - 0.05 * Math.log(terms.docFreq()));
                List<String> part = seed.size() == 1 ? List.of(spelling.word()) : seed;
                index.entries(terms, MAX_ENTRIES).forEach(entry -> addPart(entry, part, from, confidence));
                if (spelling.edits() == 0) {
                    return;
                }
            }
        }
    }

    /**
     * Extends the matching words for as long as the text and the value agree, and scores the share of the value
     * covered.
     */
    private void addPart(Entry entry, List<String> seed, int at, double confidence) {
        List<String> value = Word.foldedWords(entry.value());
        int shift = Collections.indexOfSubList(value, seed) - at;
        if (shift + at < 0) {
            return;
        }
        int from = at;
        int to = at + seed.size();
        while (from > 0 && from + shift > 0 && words.get(from - 1).folded().equals(value.get(from + shift - 1))) {
            from--;
        }
        while (to < words.size()
                && to + shift < value.size()
                && words.get(to).folded().equals(value.get(to + shift))) {
            to++;
        }
        double covered = (double) weight(from, to)
                / value.stream().mapToInt(ValueSearch::weight).sum();
        if (to - from < value.size() && written(from, to).chars().anyMatch(Character::isLetter)) {
            add(new Hit(entry, from, to, confidence * (0.25 + 0.5 * Math.min(1, covered))));
        }
    }

    private void add(Hit hit) {
        if (hit.score() >= MIN_SCORE && isAllowed.test(hit.entry().column())) {
            hits.add(hit);
        }
    }

    private List<Match> bestMatches() {
        hits.sort(Comparator.comparingDouble(Hit::score)
                .reversed()
                .thenComparing(hit -> hit.entry().value())
                .thenComparing(hit -> hit.entry().column().term()));
        List<Hit> selected = new ArrayList<>();
        for (Hit hit : hits) {
            if (selected.size() < MAX_MATCHES
                    && selected.stream().noneMatch(other -> other.entry().equals(hit.entry()))
                    && selected.stream()
                                    .filter(other -> other.from() == hit.from())
                                    .count()
                            < MAX_MATCHES_PER_PHRASE
                    && hits.stream().noneMatch(other -> other.outweighs(hit))) {
                selected.add(hit);
            }
        }
        return selected.stream()
                .map(hit -> new Match(
                        hit.entry().column().table(),
                        hit.entry().column().column(),
                        hit.entry().value(),
                        written(hit.from(), hit.to()),
                        hit.score()))
                .toList();
    }

    /** Returns the word itself, followed by the indexed words of which it may be a misspelling. */
    private List<Spelling> spellings(String word) throws IOException {
        List<Spelling> found = spellings.get(word);
        if (found == null) {
            found = new ArrayList<>(List.of(new Spelling(word, 0)));
            if (word.length() >= 3
                    && word.length() <= TableAccumulator.MAX_VALUE_LENGTH
                    && !isOrdinary(word)
                    && word.chars().allMatch(Character::isLetter)
                    && correctedWords++ < MAX_CORRECTED_WORDS) {
                // Two edits cost ten times as much to look for, so they are a last resort.
                if (!addCorrections(word, 1, found) && word.length() >= 9) {
                    addCorrections(word, 2, found);
                }
            }
            spellings.put(word, found);
        }
        return found;
    }

    private boolean addCorrections(String word, int edits, List<Spelling> found) throws IOException {
        TermsEnum near = index.words(FuzzyQuery.getFuzzyAutomaton(word, edits, edits - 1, true));
        boolean any = false;
        for (BytesRef term = near.next(); term != null && found.size() < MAX_SPELLINGS; term = near.next()) {
            any = true;
            if (!term.utf8ToString().equals(word)) {
                found.add(new Spelling(term.utf8ToString(), edits));
            }
        }
        return any;
    }

    private boolean isOrdinary(int from, int to) {
        return words.subList(from, to).stream().allMatch(word -> isOrdinary(word.folded()));
    }

    private boolean isOrdinary(String word) {
        return COMMON.contains(word) || EVERYDAY.contains(word) || (!Word.isUnspaced(word) && isSchemaWord(word));
    }

    /** A name may cut a word short, as {@code manuf_year} does with "manufacturing". */
    private boolean isSchemaWord(String word) {
        return schemaWords.contains(NameWords.singular(word))
                || IntStream.rangeClosed(MIN_ABBREVIATION, word.length() - MIN_ABBREVIATION)
                        .anyMatch(length -> schemaWords.contains(word.substring(0, length)));
    }

    private int weight(int from, int to) {
        return words.subList(from, to).stream()
                .mapToInt(word -> weight(word.folded()))
                .sum();
    }

    private static int weight(String word) {
        return Word.isUnspaced(word) ? 2 : word.length();
    }

    private String written(int from, int to) {
        return text.substring(words.get(from).start(), words.get(to - 1).end());
    }
}
